"""What the running job touches. Its receipt is written from this; outside a job, nothing is noted."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

Stamp = list[int] | None


@dataclass
class Trace:
    ledger: Path  # lists the files that the job has made, even if it is killed
    read: dict[str, Stamp] = field(default_factory=dict)  # by `full_stamp`, from before each was read
    folders: list[tuple[str, list[str] | None, str]] = field(default_factory=list)  # with suffixes, and what was found
    stored: dict[str, Stamp] = field(default_factory=dict)
    made: set[str] = field(default_factory=set)
    editable: set[str] = field(default_factory=set)
    versions: dict[str, int] = field(default_factory=dict)
    unfinished: bool = False


current: Trace | None = None


def full_stamp(path: str | Path) -> Stamp:
    """Size and time, then what also changes when a file is swapped for one with the same size and time."""
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib triples the cost of auditing a large store)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def stamp(path: str | Path) -> Stamp:
    """Size and time of a file, or None if it is missing."""
    found = full_stamp(path)
    return found and found[:2]


@contextmanager
def tracing(trace: Trace | None) -> Iterator[None]:
    """With None, the block's reading is not noted: for files that are only checked, and change no result."""
    global current
    before, current = current, trace
    try:
        yield
    finally:
        current = before


def reads(path: str | Path) -> None:
    """Call this before reading a file of the user's. The job reruns when its content changes, or when it appears."""
    if current and str(path) not in current.read:
        current.read[str(path)] = full_stamp(path)


def relies_on(paths: Iterable[str | Path]) -> None:
    """Files of the store or the downloads, as they are now. The job reruns when one changes, goes or appears."""
    if current:
        current.stored.update((str(path), stamp(path)) for path in paths)


def makes(path: Path, editable: bool = False) -> Path:
    """Call this for each file under results/ that the job writes or keeps, other than outputs and store files.

    The job reruns when the file goes or, unless it is for the user to edit, changes. Once the job no longer makes it,
    it is deleted.
    """
    if current:
        if str(path) not in current.made:
            current.made.add(str(path))
            with current.ledger.open("a", encoding="utf-8") as ledger:
                ledger.write(f"\n{json.dumps(str(path))}")  # the line break first, in case a kill cut the last line
        if editable:
            current.editable.add(str(path))
    return path


def expects(paths: Iterable[Path]) -> None:
    """Files that the job has handed over to the user, such as annotations. It reruns only if one goes."""
    if current:
        current.editable.update(map(str, paths))


def leaves_work() -> None:
    """Something is still to come, such as a download, so the next run repeats the job."""
    if current:
        current.unfinished = True
