"""Fetches the files of a published dataset."""

from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from vidcause.errors import UserError, describe
from vidcause.files import atomic, file_sha256
from vidcause.progress import log

MAX_BYTES = 200_000_000


def fetch_file(url: str, sha256: str, target: Path) -> None:
    """Make `target` the file with this digest. A good copy costs no request, and a bad download replaces nothing."""
    if target.is_file() and file_sha256(target) == sha256:
        return
    with atomic(target) as partial:
        download(url, partial)
        if (found := file_sha256(partial)) != sha256:
            raise UserError(f"{url} is not the published file: its SHA-256 is {found}, and should be {sha256}.")


def download(url: str, file: Path) -> None:
    """Unverified: the caller checks the content before it keeps any."""
    log.info("Downloading %s", url)
    with file.open("wb") as out:
        for chunk in _chunks(url):
            out.write(chunk)
            if out.tell() > MAX_BYTES:
                raise UserError(f"{url} is not the published file: it is larger than {MAX_BYTES // 10**6} MB.")


def _chunks(url: str) -> Iterator[bytes]:
    """A generator, so that a full disk is not taken for a fault of the network."""
    try:
        with urlopen(url, timeout=60) as response:
            while chunk := response.read(1 << 16):
                yield chunk
            if response.length:
                raise HTTPException("the connection closed early")
    except (OSError, HTTPException) as error:
        raise UserError(
            f"Could not download {url}: {describe(error)}.\n"
            "Run the same command again, or get the dataset another way and name its folder in the config."
        ) from None
