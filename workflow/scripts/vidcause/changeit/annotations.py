"""ChangeIt's annotation files: `<id>.fps1.csv`, a second and its label on each line."""

import re
from pathlib import Path

from vidcause.corpus.ids import file_id
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.tables.sheets import read_rows

LABELS = BACKGROUND, INITIAL, ACTION, END = range(4)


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


def read_labels(path: Path) -> list[int]:
    labels: dict[int, int] = {}
    columns = slice(None)
    for line, cells in read_rows(path):
        cells = " ".join(cells).split()
        numbers = [number for cell in cells[:2] if (number := _whole_number(cell)) is not None]
        if not numbers and not (labels and any(character.isdigit() for character in cells[0])):
            if cells[0].lower() in ("label", "class", "state"):  # a header; other words are a title or a note
                columns = slice(None, None, -1)
            continue
        if len(numbers) != 2 or numbers[columns][1] not in LABELS:
            raise UserError(
                f"{path}, line {line}: '{','.join(cells)}' is not a second and a label "
                "(0 background, 1 initial state, 2 action, 3 end state)."
            )
        second, label = numbers[columns]
        if labels.setdefault(second, label) != label:
            raise UserError(f"{path}, line {line}: second {second} has two labels.")
    gap = next((second for second in range(max(1, len(labels))) if second not in labels), None)
    if gap is not None:
        raise UserError(f"{path}: second {gap} has no label. Every second needs one, starting at 0.")
    return [labels[second] for second in range(len(labels))]


def _whole_number(cell: str) -> int | None:
    """Also as 3.0, 3,0 or NumPy's 3.000e+00."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number >= 0 and number.is_integer() else None
