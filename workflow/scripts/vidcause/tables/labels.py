"""Label tables: `video_id,label,start_s,stop_s`, with an optional `category`."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from vidcause.errors import UserError, suggest
from vidcause.tables.numbers import Numbers
from vidcause.tables.records import Source, read_records
from vidcause.tables.sheets import write_rows

NAMES = ("none", "initial", "action", "end")  # by the numbers of ChangeIt's files
COLUMNS = ("video_id", "label", "start_s", "stop_s")
OTHER_NAMES = {
    "video_id": "video videoid video_name video_file youtube_id file filename file_name url clip id",
    "label": "labels class state phase",
    "start_s": "start start_time starttime start_sec start_seconds begin begin_s from onset t_start",
    "stop_s": "stop stop_time stop_sec stop_seconds end end_s end_time endtime end_sec end_seconds to offset t_end",
}
ALIASES = {alias: column for column, aliases in OTHER_NAMES.items() for alias in aliases.split()}
FORMULA = ("=", "+", "-", "@")  # a spreadsheet computes a cell that starts so, unless an apostrophe guards it


@dataclass(frozen=True)
class LabelRow:
    video_id: str  # as it is written
    label: str  # one of NAMES
    start_s: float | None = None  # `none` alone has no times
    stop_s: float | None = None
    category: str = ""  # as `plain_word` gives it; empty where the table serves any category
    where: str = field(default="", compare=False)  # its file and line, for messages


def read_label_table(source: Source) -> list[LabelRow]:
    records = read_records(source, COLUMNS, ["category"], ALIASES)
    numbers = Numbers(cells[column] for _, cells in records for column in ("start_s", "stop_s"))
    has_categories = any(cells["category"] for _, cells in records)
    rows = []
    for where, cells in records:
        try:
            if has_categories and not cells["category"]:
                raise ValueError("the category is empty, though other rows have one")
            rows.append(_read_row(cells, numbers, where))
        except ValueError as error:
            raise problem(where, error) from None
    return rows


def write_label_table(path: Path, rows: Iterable[LabelRow]) -> None:
    """Whole or not at all, and safe to open in a spreadsheet."""
    cells = [[guarded(row.category), guarded(row.video_id), row.label, row.start_s, row.stop_s] for row in rows]
    first = 0 if any(row[0] for row in cells) else 1
    write_rows(path, [("category", *COLUMNS)[first:], *(row[first:] for row in cells)])


def problem(where: str, error: ValueError) -> UserError:
    return UserError(f"{where}: {error}{'' if str(error).endswith(('?', '.')) else '.'}")


def read_label(cell: str) -> str:
    if not cell:
        raise ValueError("the label is empty. Write `none` for a video that lacks the change, or remove the row")
    label = re.sub(r"[_-]?state$", "", plain_word(cell))
    label = {"1": "initial", "2": "action", "3": "end"}.get(label, label)
    if label not in NAMES:
        raise ValueError(f"'{cell}' is no label. {suggest(label, NAMES)}")
    return label


def plain_word(cell: str) -> str:
    """A label or a category, whatever its case and whatever a keyboard has added."""
    return "_".join(unicodedata.normalize("NFKC", unguarded(cell)).lower().rstrip(".").split())


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") else cell


def guarded(cell: str) -> str:
    return f"'{cell}" if cell.startswith((*FORMULA, "'")) else cell


def _read_row(cells: dict[str, str], numbers: Numbers, where: str) -> LabelRow:
    video_id, label = unguarded(cells["video_id"]), read_label(cells["label"])
    if not video_id:
        raise ValueError("the video's id is empty")
    start, stop = numbers.seconds(cells["start_s"]), numbers.seconds(cells["stop_s"])
    if label == "none":
        if start or stop:
            raise ValueError("`none` says that the whole video lacks the change, so it takes no times")
        start = stop = None
    elif start is None or stop is None:
        raise ValueError(f"`{label}` needs a start and a stop")
    elif stop <= start:
        raise ValueError(f"the interval must stop after it starts, but goes from {start:g} to {stop:g} s")
    return LabelRow(video_id, label, start, stop, plain_word(cells["category"]), where)
