"""Which files under results/ each job has made. A run deletes these and no others."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from vidcause.files import atomic
from vidcause.paths import RESULTS, STORE

RECEIPTS = STORE / "receipts"


def read_ledger(ledger: Path) -> set[Path]:
    files = set()
    for line in ledger.read_bytes().splitlines() if ledger.exists() else ():
        with suppress(ValueError, TypeError):  # a kill can cut a line
            files.add(Path(json.loads(line)))
    return {file for file in files if file.is_relative_to(RESULTS) and ".." not in file.parts}


def settle(ledger: Path, made: Iterable[str]) -> None:
    """After a job has succeeded: delete what its earlier runs made and this one did not."""
    files = sorted(made)
    delete(read_ledger(ledger) - set(map(Path, files)))
    with atomic(ledger) as partial:
        partial.write_text("\n".join(map(json.dumps, files)), encoding="utf-8")


def all_made() -> set[Path]:
    return {file for ledger in RECEIPTS.glob("*/*.made") for file in read_ledger(ledger)}


def delete(files: Iterable[Path]) -> None:
    """With the folders that this leaves empty."""
    files = list(files)
    for file in files:
        file.unlink(missing_ok=True)
    for folder in sorted({parent for file in files for parent in file.parents if RESULTS in parent.parents})[::-1]:
        with suppress(OSError):
            folder.rmdir()
