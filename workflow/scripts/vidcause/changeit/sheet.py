"""The category sheet."""

import re
from pathlib import Path

from pydantic import BaseModel

from vidcause.errors import UserError
from vidcause.paths import expand_home
from vidcause.tables.sheets import read_sheet, split_cell, split_phrases

STATE_NAMES = {"initial": "Initial state", "action": "Action", "end": "End state"}
STATES = tuple(STATE_NAMES)


class Category(BaseModel, frozen=True):
    name: str
    videos: tuple[str, ...]
    descriptions: dict[str, tuple[str, ...]]  # for all of STATES, or empty
    exemplars: Path | None
    annotations: Path | None


def read_categories(path: Path, published: Path | None = None) -> dict[str, Category]:
    """With `published`, a row's empty `videos` and `annotations` come from that copy of ChangeIt."""
    categories: dict[str, Category] = {}
    lines: dict[str, int] = {}
    for line, row in read_sheet(path, ["category"], ["videos", *STATES, "exemplars", "annotations"]):
        name, where = row["category"], f"{path}, line {line}"
        if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,99}", name):
            raise UserError(f"{where}: the category '{name}' names a folder, so use letters, digits, _ and - alone.")
        if lines.setdefault(name.lower(), line) != line:
            raise UserError(f"{where}: the category '{name}' is on line {lines[name.lower()]} too.")
        if published and not row["videos"]:
            row["videos"] = str(published / "videos" / f"{name}.csv")
            row["annotations"] = row["annotations"] or str(published / "annotations" / name)
        if not split_cell(row["videos"]):
            raise UserError(f"{where}: '{name}' has no `videos`. Give a folder, a file of ids, a URL or 'search: …'.")
        descriptions = {state: texts for state in STATES if (texts := split_phrases(row[state]))}
        if len(descriptions) < len(STATES) and (descriptions or not row["exemplars"]):
            lacking = ", ".join(f"`{state}`" for state in STATES if state not in descriptions)
            raise UserError(f"{where}: '{name}' lacks {lacking}. Describe all three, or give `exemplars` alone.")
        categories[name] = Category(
            name=name,
            videos=split_cell(row["videos"]),
            descriptions=descriptions,
            exemplars=expand_home(row["exemplars"]) if row["exemplars"] else None,
            annotations=expand_home(row["annotations"]) if row["annotations"] else None,
        )
    if not categories:
        raise UserError(f"{path} has a header but no category.")
    return categories
