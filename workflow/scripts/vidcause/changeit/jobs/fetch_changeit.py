"""The published ChangeIt's video lists and annotations, at a pinned commit."""

import hashlib
import re
import tarfile
import zlib
from pathlib import Path

from vidcause import trace
from vidcause.corpus.published import download
from vidcause.errors import UserError
from vidcause.files import atomic, write_json
from vidcause.store.stages import check_format

COMMIT = "f93cd98d1ac142706221105ded10a67cfc323f9c"
URL = f"https://github.com/soCzech/ChangeIt/archive/{COMMIT}.tar.gz"
# Of the files, not of the archive: GitHub does not promise to compress a commit the same way twice.
CONTENT_SHA256 = "9c9abb43007521bdfe9c2faf2b0265560bab7e9257be95bc4ba8a16c273738f3"
MEMBER = re.compile(r"[^/]+/(videos/[\w-]+\.csv|annotations/[\w-]+/[\w-]+\.fps1\.csv)")


def content_sha256(files: dict[str, bytes]) -> str:
    """Blind to line endings."""
    lines = (b" ".join([name.encode(), *content.split()]) for name, content in sorted(files.items()))
    return hashlib.sha256(b"\n".join(lines)).hexdigest()


def read_archive(archive: Path) -> dict[str, bytes]:
    """The lists and annotations by their path in the repository. A missing or damaged archive holds none."""
    try:
        with tarfile.open(archive, "r:gz") as tar:
            return {
                match[1]: file.read()
                for member in tar
                if member.isfile() and (match := MEMBER.fullmatch(member.name)) and (file := tar.extractfile(member))
            }
    except (FileNotFoundError, EOFError, tarfile.TarError, zlib.error):
        return {}


def main(downloads: Path, record: Path, url: str = URL, sha256: str = CONTENT_SHA256) -> None:
    """Write the published lists and annotations beside `record`, from an archive that is downloaded once."""
    archive = downloads / "published" / f"ChangeIt-{COMMIT}.tar.gz"
    files = read_archive(archive)
    if content_sha256(files) != sha256:
        check_format(downloads)
        with atomic(archive) as partial:
            download(url, partial)
            files = read_archive(partial)
            if content_sha256(files) != sha256:
                raise UserError(
                    f"{url} does not hold the published ChangeIt's lists and annotations.\n"
                    f"Try again, or clone commit {COMMIT} and set `changeit.published` to that folder."
                )
    for name, content in files.items():
        # A user may have corrected an annotation where it lies.
        if not trace.makes(file := record.with_suffix("") / name, editable=True).exists():
            with atomic(file) as partial:
                partial.write_bytes(content)
    write_json(record, {"commit": COMMIT, "files": len(files)})
