"""Per-video results that outlive the job that made them.

Snakemake wipes a job's outputs before it reruns, so these files are not outputs: a job declares only a manifest.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vidcause.errors import UserError
from vidcause.files import digest, file_sha256, read_record, stamp, write_json
from vidcause.paths import RESULTS

FORMAT_VERSION = 1
STORE = RESULTS / "store"
KEY_LENGTH = 32  # hexadecimal digits of a file's SHA-256


def check_format(root: Path) -> None:
    """Mark a folder with the version of its layout, and refuse one from a later release."""
    marker = root / "format.json"
    version = read_record(marker).get("format_version")
    if version is None:
        write_json(marker, {"format_version": FORMAT_VERSION})
    elif version > FORMAT_VERSION:
        raise UserError(f"{root} has format version {version}; this vidcause reads {FORMAT_VERSION}. Upgrade vidcause.")


class Store:
    """The results of one stage under one recipe: the stage's version and each parameter that changes its result."""

    def __init__(self, stage: str, **recipe: Any) -> None:
        check_format(STORE)
        self.folder = STORE / stage / digest(recipe)
        if not (self.folder / "recipe.json").exists():
            write_json(self.folder / "recipe.json", recipe)

    def path(self, key: str, suffix: str = ".json") -> Path:
        return self.folder / (key + suffix)


def fingerprint(path: Path) -> str:
    """A key for a file's content, read again only when the file's size or time changes."""
    memo = STORE / "fingerprints" / f"{digest(path.resolve())}.json"
    known, current = read_record(memo), stamp(path)
    if current and known.get("stamp") == current:
        return str(known["key"])
    key = file_sha256(path)[:KEY_LENGTH]
    if RESULTS.is_dir():  # a one-off command outside a project leaves nothing behind
        write_json(memo, {"stamp": current, "key": key})
    return key


def write_manifest(path: Path, files: Iterable[Path], unfinished: bool = False, **content: Any) -> None:
    """A job's declared output: its content, the store files that it vouches for, and whether work is left."""
    stamps = {str(file): stamp(file) for file in files}
    write_json(path, {**content, "files": stamps, "unfinished": unfinished}, indent=None)


def is_stale(manifest: Path) -> bool:
    """Whether the job left work undone, or a store file has gone or changed since."""
    record = read_record(manifest)
    return record.get("unfinished", True) or any(stamp(file) != seen for file, seen in record["files"].items())
