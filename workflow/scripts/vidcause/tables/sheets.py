"""CSV files as people save them: any usual separator and letter case, blank rows, a title above the header."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from vidcause.errors import UserError, nearest
from vidcause.files import atomic, read_text

MAX_ROWS = 10_000
SEPARATORS = ",;\t|"
BLANKS = str.maketrans("\xa0\0", "  ")  # what web pages and fixed-width exports leave


def split_rows(path: Path, text: str, separator: str) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, with their line numbers and no spaces around their cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.translate(BLANKS).strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}.") from None
    return [(line, cells) for line, cells in rows if any(cells)]


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The rows of a file that need have no header, split at its commonest separator."""
    text = read_text(path)
    # A tab or semicolon wins a tie, since the commas beside it are decimal ones.
    separator = max("\t;,|", key=lambda mark: sum(mark in line for line in text.splitlines()))
    return split_rows(path, text, separator)


def read_sheet(
    path: Path, required: Collection[str], optional: Collection[str] = ()
) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line number. Every known column is present, and every value is text."""
    known = [*required, *optional]
    header, body = _find_header(path, known)
    for name in header:
        # Users may keep notes in columns of their own, but a near miss is a typo that would drop data silently.
        if name not in known and (near := nearest(name, set(known) - set(header), likeness=0.75)):
            raise UserError(f"{path}: unknown column '{name}'. Did you mean '{near}'?")
        if name in known and header.count(name) > 1:
            raise UserError(f"{path}: the column '{name}' appears twice.")
    if missing := [name for name in required if name not in header]:
        raise UserError(f"{path}: the header lacks the column '{missing[0]}'. The columns are: {', '.join(known)}.")
    if len(body) > MAX_ROWS:
        raise UserError(f"{path} has {len(body):,} rows; the limit is {MAX_ROWS:,}.")

    rows = []
    for line, cells in body:
        if any(cells[len(header) :]):
            raise UserError(f"{path}, line {line}: more cells than columns. Put quotes around text with a separator.")
        named = dict(zip(header, cells, strict=False))
        if [_column(cell) for cell in cells] != header:
            rows.append((line, {name: named.get(name, "") for name in known}))
    return rows


def write_rows(path: Path, rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> None:
    with atomic(path) as partial, partial.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def split_cell(cell: str) -> tuple[str, ...]:
    """The distinct values of a cell that joins several with `|`."""
    return tuple(dict.fromkeys(part.strip() for part in cell.split("|") if part.strip()))


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower())


def _find_header(path: Path, known: list[str]) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The first row, under any separator, that names the most known columns; and the rows below it."""
    text = read_text(path)
    most, header, body = 0, [], []
    for separator in SEPARATORS:
        rows = split_rows(path, text, separator)
        for index, (_, cells) in enumerate(rows[:20]):
            names = [_column(cell) for cell in cells]
            if (count := len(set(names) & set(known))) > most:
                most, header, body = count, names, rows[index + 1 :]
    if not most:
        raise UserError(f"{path}: found no header row. The columns are: {', '.join(known)}.")
    return header, body
