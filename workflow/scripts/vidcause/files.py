"""Whole-or-nothing writes, and the digests that tell when something changed."""

import hashlib
import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vidcause.errors import UserError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` only if the block succeeds.

    The name is unique because a killed run's children may still be writing.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(value, indent=indent, allow_nan=False, default=str) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_record(path: Path) -> dict[str, Any]:
    """A JSON file of our own. A missing or damaged one is empty, so that its work is done again."""
    try:
        return dict(read_json(path))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def read_text(path: Path, max_mb: int = 50) -> str:
    """A text file of the user's: Unicode with a byte-order mark, UTF-8 or Windows-1252, with any line ends."""
    from bs4 import UnicodeDammit  # slow to import, and `vidcause --help` imports this module

    if path.stat().st_size > max_mb * 1_000_000:
        raise UserError(f"{path} is larger than the limit of {max_mb} MB for this kind of file.")
    text = UnicodeDammit(path.read_bytes() or "", user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return io.StringIO(text, newline=None).read()


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: str | Path) -> list[int] | None:
    """Size and time of a file, or None if it is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib triples the cost of auditing a large store)
    except FileNotFoundError:
        return None
    return [status.st_size, status.st_mtime_ns]


def walk(folder: Path) -> list[Path]:
    """Every file below a folder, in order, except hidden ones."""

    def fail(error: OSError) -> None:
        raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found, key=str)


def watch(paths: Iterable[str | Path]) -> str:
    """A digest that changes when any of these files, or anything in these folders, does."""
    files = [file for path in map(Path, paths) for file in (walk(path) if path.is_dir() else [path])]
    return digest([(str(file), stamp(file)) for file in files])
