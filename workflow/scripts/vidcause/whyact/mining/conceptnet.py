"""The "motivated by" edges of ConceptNet's assertions file."""

import gzip
import json
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vidcause.errors import UserError

RELATION = b"\t/r/MotivatedByGoal\t"
MAX_LINE = 1_000_000


def read_motives(path: Path) -> dict[str, dict[str, float]]:
    """The summed weight of each reason, for the first word of each English concept: `clean_house` counts as `clean`."""
    motives: dict[str, dict[str, float]] = {}
    for number, line in _edges(path):
        try:
            _, _, start, end, facts = line.decode().split("\t")
            weight = float(json.loads(facts).get("weight", 1))
        except (ValueError, TypeError, AttributeError):
            raise UserError(
                f"{path}, line {number}: not an edge, relation, start, end and JSON between tabs."
            ) from None
        if (action := _english(start)) and (reason := _english(end)):
            reasons = motives.setdefault(action.split()[0], {})
            reasons[reason] = reasons.get(reason, 0) + weight
    if not motives:
        raise UserError(f"{path} holds no English /r/MotivatedByGoal edge. Is it ConceptNet's assertions file?")
    return motives


def _edges(path: Path) -> Iterator[tuple[int, bytes]]:
    """Streamed, and tested as bytes, since the file has 34 million lines."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE), b""), 1):
                if RELATION in line:
                    yield number, line
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UserError(f"{path} is damaged or incomplete ({error}). Download it again.") from None


def _english(concept: str) -> str | None:
    """`/c/en/clean_house/v` is "clean house"."""
    if not concept.startswith("/c/en/"):
        return None
    return concept.split("/")[3].replace("_", " ").replace("|", " ").strip()
