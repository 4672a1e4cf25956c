"""CSV files as people save them: any usual separator and letter case, blank rows, a title above the header."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from vidcause.errors import UserError, nearest
from vidcause.files import atomic, read_text

MAX_ROWS = 10_000
HEADER_WITHIN = 20  # rows from the top
SEPARATORS = ",;\t|"
BLANKS = str.maketrans("\xa0\0", "  ")  # what web pages and fixed-width exports leave
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


class Row(NamedTuple):
    line: int
    cells: list[str]  # with no spaces around them
    typed: str


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The rows of a file that need have no header, split at its commonest separator, with their line numbers."""
    lines = _read_lines(path)
    # A tab or semicolon wins a tie, since the commas beside it are decimal ones.
    separator = max("\t;,|", key=lambda mark: sum(mark in line for line in lines))
    return [(row.line, row.cells) for row in _split_rows(path, lines, separator)]


def read_sheet(
    path: Path,
    required: Collection[str],
    optional: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    max_rows: int = MAX_ROWS,
) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line number. Every known column is present, and every value is text.

    `aliases` maps other names, as `column_name` spells them, to known columns. An alias yields to the column itself.
    """
    known, lines = [*required, *optional], _read_lines(path)
    separator, top, header = _find_header(path, lines, known, aliases or {})
    _check_header(path, header, known, required)
    heading, *body = islice(_split_rows(path, lines, separator), top, top + max_rows + 2)
    if len(body) > max_rows:
        raise UserError(f"{path} has too many rows; the limit is {max_rows:,}.")

    # Some programs end every row with a separator.
    width = max(len(header), min(len(row.cells) for row in body) if len(body) > 1 else 0)
    unread = [index for index, name in enumerate(header) if name not in known]
    repeated = [cell.lower() for cell in heading.cells]  # as in files that were joined
    rows = []
    for row in body:
        # A row that is too long by empty cells alone has still pushed a value into a last column of notes.
        pushed = header[-1] not in known and len(row.cells) > width and row.cells[len(header) - 1]
        if pushed or any(row.cells[len(header) :]):
            raise UserError(
                f"{path}, line {row.line}: more cells than columns. Put quotes around text with a separator."
            )
        if text := _spills(row, separator, unread):
            raise UserError(
                f"{path}, line {row.line}: '{text}' could be one cell or two. "
                f"Put quotes around it if it is one, and remove the space after the '{separator}' if it is two."
            )
        if [cell.lower() for cell in row.cells] != repeated:
            named = dict(zip(header, row.cells, strict=False))
            rows.append((row.line, {name: named.get(name, "") for name in known}))
    return rows


def read_layout(path: Path, known: list[str], aliases: Mapping[str, str]) -> tuple[str, list[str], list[Row]]:
    """For changing a sheet in place: its separator, its columns' names, and its rows from the header on."""
    lines = _read_lines(path)
    separator, top, header = _find_header(path, lines, known, aliases)
    return separator, header, list(islice(_split_rows(path, lines, separator), top, None))


def write_rows(path: Path, rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> None:
    with atomic(path) as partial, partial.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def split_cell(cell: str) -> tuple[str, ...]:
    """The distinct values of a cell that joins several with `|`."""
    return tuple(dict.fromkeys(part.strip() for part in cell.split("|") if part.strip()))


def split_phrases(cell: str) -> tuple[str, ...]:
    """As `split_cell`, for words and not paths: how an accent or a space is stored means nothing."""
    return split_cell(" ".join(unicodedata.normalize("NFC", cell).split()))


def column_name(cell: str) -> str:
    """`start_s` for "Start (s)", "START S" and "startS"."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


def _read_lines(path: Path) -> list[str]:
    if path.suffix.lower() in WORKBOOKS:
        raise UserError(f"{path} is a workbook. Save it as CSV.")
    return [line + "\n" for line in read_text(path).translate(BLANKS).split("\n")]


def _split_rows(path: Path, lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    # The reader lets a quote run to the end of the file unsaid. Only such a row can reach the added line.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    first = 0
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines):
                raise UserError(f"{path}, line {first + 1}: a quote is opened and never closed.")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(first + 1, cells, "".join(lines[first : reader.line_num]))
            first = reader.line_num
    except csv.Error as error:
        raise UserError(f"{path}, line {first + 1}: {error}. Is a quote never closed?") from None


def _find_header(
    path: Path, lines: list[str], known: list[str], aliases: Mapping[str, str]
) -> tuple[str, int, list[str]]:
    """The first row, under any separator, that names the most known columns: the separator, its index, its names."""
    most, found = 0, None
    for separator in SEPARATORS:
        with suppress(UserError):  # quotes need not pair up under the wrong separator
            for index, row in enumerate(islice(_split_rows(path, lines, separator), HEADER_WITHIN)):
                names = list(map(column_name, row.cells))
                usable = {alias: column for alias, column in aliases.items() if column not in names}
                names = [usable.get(name, name) for name in names]
                if (count := len(set(names) & set(known))) > most:
                    most, found = count, (separator, index, names)
    if not found:
        raise UserError(f"{path}: found no header row. The columns are: {', '.join(known)}.")
    return found


def _check_header(path: Path, header: list[str], known: list[str], required: Collection[str]) -> None:
    for name in dict.fromkeys(header):
        # Users may keep notes in columns of their own, but a near miss is a typo that would drop data silently.
        if name not in known and (near := nearest(name, set(known) - set(header), likeness=0.75)):
            raise UserError(f"{path}: unknown column '{name}'. Did you mean '{near}'?")
        if name in known and header.count(name) > 1:
            first, second, *_ = (index + 1 for index, other in enumerate(header) if other == name)
            raise UserError(f"{path}: column {first} or column {second} could be '{name}'. Give one alone that name.")
    if missing := [name for name in required if name not in header]:
        raise UserError(f"{path}: the header lacks the column '{missing[0]}'. The columns are: {', '.join(known)}.")


def _spills(row: Row, separator: str, unread: list[int]) -> str | None:
    """Text that its own comma may have split, pushing the row's last value into a column that nothing reads.

    Such a comma has a space after it, where other separators of the row have none.
    """
    if f"{separator} " not in row.typed:
        return None
    last = max((index for index in unread if index < len(row.cells) and row.cells[index]), default=0)
    parts = re.sub(r'"[^"]*"', '""', row.typed.rstrip()).split(separator)
    if all(part.startswith(" ") for part in parts[1:] if part.strip('"')):
        return None
    for index, (before, after) in enumerate(pairwise(parts[: last + 1])):
        if index not in unread and re.search(r'[^\s"]$', before) and re.fullmatch(r' [^\s"](.*\S)?', after):
            return f"{before.strip()}{separator}{after}"
    return None
