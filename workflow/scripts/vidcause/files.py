"""Whole-or-nothing writes, and the digests that tell when something changed."""

import errno
import hashlib
import io
import json
import os
import uuid
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.errors import UserError
from vidcause.paths import RESULTS
from vidcause.progress import log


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
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}


def read_text(path: Path, max_mb: int = 50) -> str:
    """A text file of the user's: Unicode with a byte-order mark, UTF-8 or Windows-1252, with any line ends."""
    from bs4 import UnicodeDammit  # slow to import, and `vidcause --help` imports this module

    trace.reads(path)
    if path.stat().st_size > max_mb * 1_000_000:
        raise UserError(f"{path} is larger than the limit of {max_mb} MB for this kind of file.")
    content = path.read_bytes()
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup if content else ""
    return io.StringIO(text, newline=None).read()


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def walk(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """Every file below a folder, in order, or those with these lower-case suffixes. The job reruns if they change."""
    files, passed_over = scan(folder, suffixes)
    for path, cause in passed_over.items():
        log.warning("%s is passed over: %s.", os.fsencode(path).decode(errors="backslashreplace"), cause)
    if trace.current:
        trace.current.folders.append((str(folder), None if suffixes is None else sorted(suffixes), digest(files)))
    return list(map(Path, files))


def scan(folder: Path, suffixes: Collection[str] | None = None) -> tuple[list[str], dict[str, str]]:
    """The files, and why others are left out. Hidden ones, results and downloads are left out without a word."""
    files, passed_over = [], {}
    seen, waiting = set(), deque([str(folder)])
    while waiting:
        parent = waiting.popleft()
        if (real := os.path.realpath(parent)) in seen:
            passed_over[parent] = "it links to a folder that is already listed"
            continue
        seen.add(real)
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            path = entry.path.removeprefix("./")
            try:
                is_folder = entry.is_dir()
            except OSError as error:
                if error.errno != errno.ELOOP:
                    raise
                passed_over[path] = "it is a loop of links"
                continue
            if not is_folder and suffixes is not None and Path(entry.name).suffix.lower() not in suffixes:
                continue
            if entry.name != entry.name.encode(errors="replace").decode():
                passed_over[path] = "its name is not UTF-8. Rename it"
            elif not is_folder:
                files.append(path)
            elif not _is_ours(Path(path)):
                # Links come last, so that a folder is listed under its own name.
                (waiting.append if entry.is_symlink() else waiting.appendleft)(path)
    return sorted(files), passed_over


def _is_ours(folder: Path) -> bool:
    """Whether it holds a project's results or downloads, whose clips and previews are not the user's videos."""
    markers = (folder / "format.json", folder / "store/format.json")
    return folder.resolve() == RESULTS.resolve() or any("format_version" in read_record(file) for file in markers)
