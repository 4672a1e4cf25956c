"""ChangeIt's annotation files: `<id>.fps1.csv`, a second and its label on each line."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from vidcause.corpus.ids import file_id
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.tables.sheets import column_name, read_rows

LABELS = BACKGROUND, INITIAL, ACTION, END = range(4)
MEANINGS = "0 background, 1 initial state, 2 action, 3 end state"
SECOND_HEADING = re.compile(r"s|t|sec(ond)?s?|time(stamp)?(_s|_sec(ond)?s?)?")
LABEL_HEADING = re.compile(r"(label|class|state|phase)(e?s|_id)?")
# A table may have a column of 0 or 1 for each label in place of one column of labels.
ONE_HOT_HEADINGS = {
    **dict.fromkeys(("background", "bg", "none"), BACKGROUND),
    **dict.fromkeys(("initial", "initial_state", "state_1", "state1"), INITIAL),
    "action": ACTION,
    **dict.fromkeys(("end", "end_state", "state_2", "state2"), END),
}


def annotation_files(folder: Path | None) -> dict[str, Path]:
    """By video id."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise UserError(f"The annotations folder {folder} does not exist (relative paths start at {Path.cwd()}).")
    files: dict[str, Path] = {}
    for file in walk(folder):
        if file.suffix.lower() == ".csv":
            video_id, _ = file_id(file.with_name(re.sub(r"(?i)\.fps1\.csv$", ".csv", file.name)))
            if files.setdefault(video_id, file) != file:
                raise UserError(f"{files[video_id]} and {file} both annotate '{video_id}'. Remove one.")
    return files


class Layout(NamedTuple):
    second: int
    label: int | dict[int, int]  # its column, or the label that each one-hot column stands for

    def read(self, cells: list[str]) -> tuple[int | None, int | None]:
        number = dict(enumerate(map(_whole_number, cells))).get
        if isinstance(self.label, int):
            return number(self.second), number(self.label)
        marked = [label for column, label in self.label.items() if number(column) == 1]
        is_valid = len(marked) <= 1 and all(number(column) in (0, 1) for column in self.label)
        return number(self.second), max(marked, default=BACKGROUND) if is_valid else None


def read_labels(path: Path) -> list[int]:
    rows = read_rows(path)
    if 2 * sum(len(cells) == 1 for _, cells in rows) > len(rows):  # spaces are the separator
        rows = [(line, " ".join(cells).split()) for line, cells in rows]
    counts = [sum(_whole_number(cell) is not None for cell in cells) for _, cells in rows]
    top = next((n for n, (_, cells) in enumerate(rows) if counts[n] >= 2 or _whole_number(cells[0]) == 0), len(rows))
    table = [cells for (_, cells), count in zip(rows, counts, strict=True) if count >= 2]
    layout = _layout(path, _header([cells for _, cells in rows[:top]]), table)
    labels: dict[int, int] = {}
    for (line, cells), count in zip(rows[top:], counts[top:], strict=True):
        second, label = layout.read(cells)
        if (second, label) == (None, None) and count < 2 and not re.match(r"\S*\d", cells[0]):
            continue  # a note
        if second is None or label is None or label not in LABELS:
            wanted = f"a label ({MEANINGS})" if isinstance(layout.label, int) else "a 1 under at most one label"
            raise UserError(f"{path}, line {line}: '{','.join(cells)}' is not a second and {wanted}.")
        if labels.setdefault(second, label) != label:
            raise UserError(f"{path}, line {line}: second {second} has two labels.")
    gap = next((second for second in range(max(1, len(labels))) if second not in labels), None)
    if gap is not None:
        raise UserError(f"{path}: second {gap} has no label. Every second needs one, starting at 0.")
    return [labels[second] for second in range(len(labels))]


def _header(rows: list[list[str]]) -> list[str]:
    """Of the rows above the numbers, the one with most known headings. The others are titles or units."""

    def known(names: list[str]) -> int:
        return sum(
            bool(SECOND_HEADING.fullmatch(n) or LABEL_HEADING.fullmatch(n) or n in ONE_HOT_HEADINGS) for n in names
        )

    headers = [list(map(column_name, cells)) for cells in reversed(rows) if sum(map(bool, cells)) > 1]
    return max(headers, key=known, default=[])


def _layout(path: Path, header: list[str], table: list[list[str]]) -> Layout:
    """By the headings, or else by the values, where only one column can hold the labels."""
    columns: dict[int, list[int]] = {}
    for cells in table:
        for column, number in enumerate(map(_whole_number, cells)):
            if number is not None:
                columns.setdefault(column, []).append(number)
    numeric = sorted(column for column, numbers in columns.items() if 2 * len(numbers) > len(table))
    named = [column for column, name in enumerate(header) if LABEL_HEADING.fullmatch(name)]
    one_hot = {column: ONE_HOT_HEADINGS[name] for column, name in enumerate(header) if name in ONE_HOT_HEADINGS}

    free = [column for column in numeric if column not in named and column not in one_hot]
    timed = [column for column, name in enumerate(header) if SECOND_HEADING.fullmatch(name)]
    counting = [column for column in free if max(columns[column]) == len(table) - 1 > END]
    second = [*timed, *counting, *free, 0][0]
    if one_hot and not named:
        return Layout(second, one_hot)
    others = [column for column in numeric if column != second] or [second + 1]
    possible = named or [others[0], *(column for column in others[1:] if max(columns[column]) in LABELS)]
    if len(possible) > 1:
        raise UserError(
            f"{path}: column {possible[0] + 1} or column {possible[1] + 1} could hold the labels. "
            "Give the file a header that calls one column `second` and one alone `label`."
        )
    return Layout(second, possible[0])


@lru_cache(maxsize=4096)
def _whole_number(cell: str) -> int | None:
    """Also as 3.0, 3,0 or NumPy's 3.000e+00."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number >= 0 and number.is_integer() else None
