"""The one owner of "is this up to date?".

A job that succeeds leaves a receipt of all that its result came from. It is up to date while all of that is unchanged.
Nothing outside results/ is remembered, so it does not matter what became of .snakemake/ or of the files' times.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from vidcause import trace
from vidcause.files import digest, read_record, scan, write_json
from vidcause.paths import STORE
from vidcause.store.fingerprints import fingerprint
from vidcause.store.ledger import RECEIPTS, settle
from vidcause.store.stages import check_format
from vidcause.store.versions import version

RUN_VARIABLE = "VIDCAUSE_RUN"  # the same for all jobs of one run


@dataclass(frozen=True)
class Order:
    """One job, as its rule describes it."""

    rule: str
    inputs: list[str]
    outputs: list[str]
    parameters: Mapping[str, Any]

    @property
    def receipt(self) -> Path:
        return RECEIPTS / self.rule / _receipt_name(self.outputs[:1])

    @property
    def terms(self) -> str:
        return digest(self.inputs, self.outputs, _plain(self.parameters))


class Outdated(NamedTuple):
    cause: str
    lacks_stored: bool = False  # so it may need videos that were deleted once they had been used


@contextmanager
def receipted(order: Order, logs: Iterable[Path] = ()) -> Iterator[None]:
    """Run a job in this block. If it succeeds, write its receipt."""
    check_format(STORE)
    order.receipt.parent.mkdir(parents=True, exist_ok=True)
    order.receipt.unlink(missing_ok=True)
    noted = trace.Trace(order.receipt.with_suffix(".made"), versions={order.rule: version(order.rule)})
    inputs = [*order.inputs, *(str(_origin(file)) for file in order.inputs)]
    with trace.tracing(noted):
        for path in (*map(Path, order.outputs), *logs):
            trace.makes(path)
        with trace.tracing(None):
            contents = {file: _content(file, trace.full_stamp(file)) for file in inputs}
        yield
    contents = {file: _content(file, seen) for file, seen in noted.read.items()} | contents
    for file in noted.made - set(map(str, logs)) - noted.editable:
        contents[file] = _content(file, trace.full_stamp(file))
    settle(noted.ledger, noted.made)
    receipt = {
        "terms": order.terms,
        "outputs": order.outputs,
        "versions": noted.versions,
        "contents": contents,
        "editable": sorted(noted.editable),
        "folders": noted.folders,
        "stored": noted.stored,
        "unfinished_in": os.environ.get(RUN_VARIABLE, "") if noted.unfinished else None,
    }
    origin = digest(order.terms, noted.versions, noted.stored, {file: key for file, (_, key) in contents.items()})
    for output in order.outputs:
        write_json(_origin(output), origin)
    write_json(order.receipt, receipt, indent=None)


class Audit:
    """Judges jobs against the files as they are at one moment. Many jobs share files, and each is looked at once."""

    def __init__(self) -> None:
        self._stamp, self._key, self._listing = cache(trace.full_stamp), cache(_key), cache(_listing)

    def outdated(self, order: Order) -> Outdated | None:
        receipt = read_record(order.receipt)
        if "terms" not in receipt:
            return Outdated("it has no receipt", lacks_stored=True)
        found = self._changed(receipt)
        return found or (Outdated("its settings have changed") if receipt["terms"] != order.terms else None)

    def still_holds(self, output: Path) -> bool:
        """Whether a job's first output is as it left it, and so is all that it came from, whatever the config says."""
        found = map(read_record, RECEIPTS.glob(f"*/{_receipt_name([str(output)])}"))
        return any("terms" in receipt and not self._changed(receipt) for receipt in found)

    def _changed(self, receipt: dict[str, Any]) -> Outdated | None:
        """Whatever has changed since a receipt was written, short of the config."""
        if receipt["unfinished_in"] not in (None, os.environ.get(RUN_VARIABLE)):
            return Outdated("it left work for the next run", lacks_stored=True)
        for file, seen in receipt["stored"].items():
            if ((now := self._stamp(file)) and now[:2]) != seen:
                return Outdated(f"{file} has changed", lacks_stored=True)
        for stage, seen in receipt["versions"].items():
            if version(stage) != seen:
                return Outdated(f"{stage} has a new version", lacks_stored=True)
        for folder, suffixes, seen in receipt["folders"]:
            if self._listing(folder, suffixes and frozenset(suffixes)) != seen:
                return Outdated(f"{folder} holds other files")
        edited = (file for file, content in receipt["contents"].items() if not self._holds(file, *content))
        gone = (file for file in receipt["editable"] if not self._stamp(file))
        return Outdated(f"{file} has changed") if (file := next(edited, None) or next(gone, None)) else None

    def _holds(self, file: str, seen: trace.Stamp, key: str | None) -> bool:
        now = self._stamp(file)
        return now == seen or bool(key and now and seen and now[0] == seen[0] and self._key(file) == key)


def _origin(output: str) -> Path:
    """Stands for all that an output came from. Jobs also read what an input only points to, such as files of the store.

    So they depend on this too, and follow a change that leaves the input's own bytes as they were.
    """
    return RECEIPTS / "origins" / digest(output)


def _receipt_name(first_output: list[str]) -> str:
    return f"{digest(first_output)}.json"


def _content(file: str, seen: trace.Stamp) -> tuple[trace.Stamp, str | None]:
    """A file that has changed since it was read gets no key, and so never passes for what the job saw."""
    key = _key(file) if seen else None
    return seen, key if trace.full_stamp(file) == seen else None


def _key(file: str) -> str | None:
    return fingerprint(Path(file)) if Path(file).is_file() else None


def _listing(folder: str, suffixes: frozenset[str] | None) -> str | None:
    try:
        return digest(scan(Path(folder), suffixes)[0])
    except OSError:
        return None  # the job will meet the same error, and report it


def _plain(value: Any) -> Any:
    """Parameters as JSON, the same in Snakemake's process and in the job's, without those that change no result."""
    if isinstance(value, BaseModel):
        return {name: _plain(part) for name, part in value if name not in getattr(value, "incidental", ())}
    if isinstance(value, Mapping):
        return [(str(name), _plain(part)) for name, part in value.items()]
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
