"""The category sheet."""

import re
from pathlib import Path

from pydantic import BaseModel

from vidcause.corpus.sources import needs_listing
from vidcause.errors import UserError
from vidcause.paths import expand_home
from vidcause.tables.sheets import read_sheet, split_cell, split_phrases

STATE_NAMES = {"initial": "Initial state", "action": "Action", "end": "End state"}
STATES = tuple(STATE_NAMES)
NAME = r"[A-Za-z0-9_][A-Za-z0-9_-]{0,99}"
PATHS = ("exemplars", "annotations", "examples", "features")


class Category(BaseModel, frozen=True):
    name: str
    videos: tuple[str, ...]
    descriptions: dict[str, tuple[str, ...]]  # for all of STATES, for the action alone, or empty
    exemplars: Path | None
    annotations: Path | None
    examples: Path | None = None
    features: Path | None = None


def read_categories(path: Path, published: Path | None = None, guided: bool = True) -> dict[str, Category]:
    """With `published`, a row's empty `videos` and `annotations` come from that copy of ChangeIt.

    `guided` says that a row needs all three phrases, exemplars or examples.
    """
    categories: dict[str, Category] = {}
    lines: dict[str, int] = {}
    for line, row in read_sheet(path, ["category"], ["videos", *STATES, *PATHS]):
        name, where = row["category"], f"{path}, line {line}"
        if not re.fullmatch(NAME, name):
            raise UserError(f"{where}: the category '{name}' names a folder, so use letters, digits, _ and - alone.")
        if lines.setdefault(name.lower(), line) != line:
            raise UserError(f"{where}: the category '{name}' is on line {lines[name.lower()]} too.")
        if published and not row["videos"]:
            row["videos"] = str(published / "videos" / f"{name}.csv")
            row["annotations"] = row["annotations"] or str(published / "annotations" / name)
        categories[name] = Category(
            name=name,
            videos=split_cell(row["videos"]),
            descriptions={state: texts for state in STATES if (texts := split_phrases(row[state]))},
            **{column: expand_home(row[column]) if row[column] else None for column in PATHS},
        )
        if problem := _problem(categories[name], guided):
            raise UserError(f"{where}: '{name}' {problem}")
    if not categories:
        raise UserError(f"{path} has a header but no category.")
    return categories


def _problem(category: Category, guided: bool) -> str | None:
    is_unguided = guided and not category.examples
    if category.features:
        if any(map(needs_listing, category.videos)):
            return "has `features`, so its `videos` can be folders, files or lists of ids, but no search or channel."
        if is_unguided:
            return "needs `examples`. Your own `features` load no encoder, so phrases and exemplars cannot guide."
        return None
    if not category.videos:
        return "has no `videos`. Give a folder, a file of ids, a URL or 'search: …', or your own `features`."
    lacking = ", ".join(f"`{state}`" for state in STATES if state not in category.descriptions)
    if lacking and (category.descriptions.keys() - {"action"} or (is_unguided and not category.exemplars)):
        return f"lacks {lacking}. Describe all three, or give `examples` or `exemplars` alone."
    return None
