"""Per-video results that outlive the job that made them.

Snakemake wipes a job's outputs before it reruns, so these files are not outputs: a job declares only a manifest.
"""

from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.errors import UserError
from vidcause.files import digest, read_record, write_json
from vidcause.paths import STORE
from vidcause.store.versions import version

FORMAT_VERSION = 1


def check_format(root: Path) -> None:
    """Mark a folder with the version of its layout, and refuse one from a later release."""
    marker = root / "format.json"
    found = read_record(marker).get("format_version")
    if found is None:
        write_json(marker, {"format_version": FORMAT_VERSION})
    elif found > FORMAT_VERSION:
        raise UserError(f"{root} has format version {found}; this vidcause reads {FORMAT_VERSION}. Upgrade vidcause.")


class Store:
    """The results of one stage under one recipe: the stage's version and each parameter that changes its result."""

    def __init__(self, stage: str, **parameters: Any) -> None:
        check_format(STORE)
        if trace.current:
            trace.current.versions[stage] = version(stage)
        recipe = {"version": version(stage), **parameters}
        self.folder = recipe_folder(stage, recipe)
        if read_record(self.folder / "recipe.json").keys() != recipe.keys():
            write_json(self.folder / "recipe.json", recipe)

    def path(self, key: str, suffix: str = ".json") -> Path:
        return self.folder / (key + suffix)


def recipe_folder(stage: str, recipe: dict[str, Any]) -> Path:
    """Release 0.1 knew a model by its weights alone. Its folder goes to the first `configuration` that asks for it."""
    released = STORE / stage / digest({name: value for name, value in recipe.items() if name != "configuration"})
    if "configuration" in recipe and released.is_dir():
        wanted = recipe["configuration"]
        if read_record(released / "recipe.json").get("configuration", wanted) == wanted:
            return released
    return STORE / stage / digest(recipe)
