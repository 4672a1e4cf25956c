"""A category as its files are at this moment: its videos, its labels, and the edits that it takes."""

import re
import shutil
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from vidcause.changeit.labels import by_video, read_category_labels
from vidcause.changeit.sheet import NAME, PATHS, STATES, Category
from vidcause.config import Config
from vidcause.errors import UserError
from vidcause.files import atomic
from vidcause.media.video.timeline import count_seconds
from vidcause.paths import RESULTS
from vidcause.planning.changeit import BUNDLED_DEMO_SHEET, DEMO_SHEET, MAIN, Study
from vidcause.review.examples import Marks, as_labels, marks_of, save_marks
from vidcause.review.sheet_file import SheetFile
from vidcause.tables.labels import FORMULA, write_label_table

EXAMPLES = Path("examples")  # for the table of a category that has none yet
INPUTS = ("videos.parquet", "relevance.parquet", "guides.safetensors")  # of training
LOCK = RESULTS / ".review.lock"  # between requests, and between servers
NO_SHEET = "Edits need a sheet of your own. Copy the built-in one, and name it in `changeit.categories`."


class Refused(UserError):
    """An edit that will not be taken later either."""


class OpenCategory:
    def __init__(self, config: Config, name: str) -> None:
        self.config, self.study, self.name = config, Study(config), name
        self.row = self.study.category(name)
        self.sheet = DEMO_SHEET if config.is_demo else config.changeit.categories

    @cached_property
    def folder(self) -> Path:
        """Its results. Until its first run, those of a category that has the same videos."""
        same = [
            other.name
            for other in self.study.sheet.values()
            if (other.videos, other.features) == (self.row.videos, self.row.features) and not self.row.annotations
        ]
        for folder in (RESULTS / MAIN / name for name in [self.name, *same]):
            if all((folder / file).exists() for file in INPUTS):
                return folder
        raise UserError(f"The videos of '{self.name}' are not encoded yet. `vidcause run` does that.")

    @cached_property
    def listed(self) -> pd.DataFrame:
        if "held_out_as" not in (table := pd.read_parquet(self.folder / INPUTS[0])):
            raise UserError(f"{self.folder} is from release 0.1. `vidcause run` updates it from the stored features.")
        return table

    @cached_property
    def videos(self) -> dict[str, Any]:
        """The rows of those that can be used, by id."""
        return {row.video_id: row for row in self.listed[self.listed.status == "kept"].itertuples()}

    def video(self, video_id: str) -> Any:
        if video_id not in self.videos:
            raise Refused(f"'{self.name}' has no usable video '{video_id}'.")
        return self.videos[video_id]

    def marks(self, source: Path | None) -> dict[str, Marks]:
        labels = by_video(read_category_labels(source, self.name), self.listed.video_id)
        return {name: marks_of(own) for name, own in labels.items()}

    @cached_property
    def locked(self) -> dict[str, str]:
        """Why each video that scores, and so must not teach, takes no edit. Annotations may be newer than the run."""
        annotated = self.marks(self.row.annotations)
        keys = {row.key: name for name, row in self.videos.items() if name in annotated}
        copies = {name: f"the same file as {keys[row.key]}" for name, row in self.videos.items() if row.key in keys}
        held_out = {name: row.held_out_as for name, row in self.videos.items() if row.held_out}
        return copies | held_out | dict.fromkeys(annotated, "annotated")

    @property
    def read_only(self) -> str | None:
        """Why no video takes an edit."""
        if not (table := self.row.examples):
            return None if self.sheet else NO_SHEET
        if table.is_dir() or table.suffix.lower() == ".parquet":
            return f"Edits go to a CSV label table, and {table} is none."
        if table.resolve().is_relative_to(RESULTS.resolve()):
            return f"Move {table} out of {RESULTS}/, which is not for what cannot be made again."
        return None

    def save(self, video_id: str, before: Marks, after: Marks) -> Marks:
        """Returns what the table now holds. Hold `editing()` from before this object is made."""
        after = self._checked(video_id, after)
        if self.read_only:
            raise Refused(self.read_only)
        if self.row.examples:
            save_marks(self.row.examples, self.name, video_id, before, after)
        else:
            self._write_row(self.row, video_id, before, after)
        return after

    def start_category(self, name: str, phrase: str, video_id: str, marks: Marks) -> None:
        """A new row of the sheet, with this category's videos, and one of them for an example."""
        marks = self._checked(video_id, marks)
        if not self.sheet:
            raise Refused(NO_SHEET)
        if not re.fullmatch(NAME, name):
            raise Refused("A category names a folder, so use letters, digits, _ and - alone.")
        if name.lower() in map(str.lower, self.study.sheet):
            raise Refused(f"The sheet has a category '{name}' already.")
        if (RESULTS / MAIN / name).exists():
            raise Refused(f"{RESULTS / MAIN / name} is left from an earlier category. Remove it, or take another name.")
        phrase = " ".join(phrase.replace("|", " ").split()).lstrip("".join(FORMULA) + " ")
        update = {"name": name, "descriptions": {"action": (phrase,)}, "exemplars": None, "annotations": None}
        self._write_row(self.row.model_copy(update=update), video_id, None, marks)

    def _checked(self, video_id: str, marks: Marks) -> Marks:
        length = count_seconds(self.video(video_id).duration_s)
        if why := self.locked.get(video_id):
            raise Refused(f"'{video_id}' is {why}. Such a video scores the methods, so it cannot teach them.")
        try:
            if labels := as_labels(marks):
                labels.fitted(length)
        except UserError as error:
            raise Refused(str(error)) from None
        return marks_of(labels)

    def _write_row(self, row: Category, video_id: str, before: Marks, after: Marks) -> None:
        """Start its table, and only then name that in the sheet, so that a crash leaves no row without one."""
        folder = DEMO_SHEET.parent if self.config.is_demo else EXAMPLES
        names = (folder / f"{row.name}{f'-{n}' * (n > 1)}.csv" for n in count(1))
        write_label_table(table := next(file for file in names if not file.exists()), [])
        try:
            save_marks(table, row.name, video_id, before, after)
            self._name_in_sheet(row, table)
        except Exception:
            table.unlink()
            raise

    def _name_in_sheet(self, row: Category, table: Path) -> None:
        if self.config.is_demo and not DEMO_SHEET.exists():
            with atomic(DEMO_SHEET) as partial:
                shutil.copyfile(BUNDLED_DEMO_SHEET, partial)
        sheet = SheetFile(Path(str(self.sheet)), ["category", "videos", *STATES, *PATHS])
        if line := next((line for line in list(sheet.cells)[1:] if sheet.named(line).get("category") == row.name), 0):
            sheet.change(line, {"examples": str(table)})
        else:
            cells = {"category": row.name, "videos": "|".join(row.videos), "action": row.descriptions["action"][0]}
            cells |= {"features": str(row.features or ""), "examples": str(table)}
            sheet.append({name: cell for name, cell in cells.items() if cell})

        def is_right(written: Path) -> bool:
            changeit = self.study.settings.model_copy(update={"categories": written})
            rows = Study(self.config.model_copy(update={"changeit": changeit})).sheet
            others = self.study.sheet.keys() - {row.name}
            return rows[row.name].examples == table and all(rows.get(name) == self.study.sheet[name] for name in others)

        sheet.save(is_right)


def editing() -> FileLock:
    return FileLock(LOCK)
