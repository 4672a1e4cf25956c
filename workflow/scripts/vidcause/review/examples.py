"""Saves one video's labels in a label table that other tabs, programs and people write to as well."""

from collections import Counter
from pathlib import Path

from vidcause.changeit.labels import Labels, from_rows, plain_id, read_category_labels
from vidcause.errors import UserError
from vidcause.review.sheet_file import SheetFile
from vidcause.tables.labels import ALIASES, COLUMNS, NAMES, LabelRow, guarded, read_label_table
from vidcause.tables.numbers import Numbers

# What is said of a video: each interval's label, start and stop. Empty for "not there", and None for nothing.
Marks = list[tuple[str, float, float]] | None

# The cells of the rows that were replaced, so that an undo brings back a user's notes too.
_replaced: dict[tuple[Path, LabelRow], list[str]] = {}


class Conflict(Exception):
    """The table no longer holds what the edit started from."""

    def __init__(self, current: Marks) -> None:
        self.current = current


def marks_of(labels: Labels | None) -> Marks:
    return [(NAMES[span.label], span.start_s, span.stop_s) for span in labels.spans] if labels else None


def as_labels(marks: Marks) -> Labels | None:
    """A UserError says why a table could not hold them."""
    if any(not 0 <= start < stop for _, start, stop in marks or []):
        raise UserError("An interval must start at 0 s or later, and stop after it starts.")
    return from_rows(_rows("video", "", marks)).get("video")


def save_marks(path: Path, category: str, video_id: str, before: Marks, after: Marks) -> None:
    """Replace `before` by `after`. Rows of other videos are not touched, and a row that moves keeps its notes."""
    file = SheetFile(path, [*COLUMNS, "category"], ALIASES)
    table = {int(row.where.rpartition(" ")[2]): row for row in read_label_table(path)}
    current = marks_of(read_category_labels(path, category).get(plain_id(video_id)))
    if current == after:  # a page sends an edit again when no reply came
        return
    if current != before:
        raise Conflict(current)

    names_categories = any(row.category for row in table.values()) if table else "category" in file.header
    category = category.lower() * names_categories
    own = {
        line: row
        for line, row in table.items()
        if (row.category, plain_id(row.video_id)) == (category, plain_id(video_id))
    }
    wanted = _rows(next((row.video_id for row in own.values()), video_id), category, after)
    expected = Counter([*(row for line, row in table.items() if line not in own), *wanted])
    times = (file.named(line).get(column, "") for line in table for column in ("start_s", "stop_s"))
    decimal_mark = "," if Numbers(times).marks == {","} else "."

    spare = []
    for line, row in own.items():
        if row in wanted:
            wanted.remove(row)
        else:
            spare.append(line)
            _replaced[path, row] = file.cells[line]
    for row in wanted:
        values = _cells(row, decimal_mark)
        if alike := [line for line in spare if own[line].label == row.label]:
            nearest = min(alike, key=lambda line: abs((own[line].start_s or 0) - (row.start_s or 0)))
            spare.remove(nearest)
            file.change(nearest, values)
        else:
            file.append(values, _replaced.get((path, row)))
    for line in spare:
        file.remove(line)
    file.save(lambda written: Counter(read_label_table(written)) == expected)


def _rows(video_id: str, category: str, marks: Marks) -> list[LabelRow]:
    if marks is None:
        return []
    rows = [LabelRow(video_id, *mark, category, "this edit") for mark in marks]
    return rows or [LabelRow(video_id, "none", category=category)]


def _cells(row: LabelRow, decimal_mark: str) -> dict[str, str]:
    def time(seconds: float | None) -> str:
        text = "" if seconds is None else str(float(seconds)).removesuffix(".0")
        # 1.234 could be read as a thousand and more.
        return (text + "0" * (text[-4:-3] == ".")).replace(".", decimal_mark)

    cells = {"video_id": guarded(row.video_id), "label": row.label, "start_s": time(row.start_s)}
    return cells | {"stop_s": time(row.stop_s)} | ({"category": row.category} if row.category else {})
