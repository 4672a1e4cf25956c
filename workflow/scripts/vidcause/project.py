"""What the Snakefile asks about the working directory as a whole."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from vidcause.errors import UserError
from vidcause.files import digest, read_record, watch, write_json
from vidcause.job import log
from vidcause.paths import RESULTS

MARKER = RESULTS / "dataset.json"
SHARED_WITH_DEMO = ("store", "models")  # keyed by content, so nothing of the demo's can be mistaken for the user's


def claim_results(is_demo: bool, dry_run: bool) -> None:
    """A real run replaces the demo's results; the demo never replaces real ones."""
    was_demo = read_record(MARKER).get("demo")
    if is_demo and was_demo is False:
        raise UserError(
            f"{RESULTS}/ holds results of your own data, and this config names no data, so it would run the demo.\n"
            "Add --configfile with your config, or run the demo elsewhere with --directory demo."
        )
    if was_demo and not is_demo and not dry_run:
        for folder in RESULTS.iterdir():
            if folder.is_dir() and folder.name not in SHARED_WITH_DEMO:
                shutil.rmtree(folder)
        MARKER.unlink()


def mark_results(is_demo: bool) -> None:
    write_json(MARKER, {"demo": is_demo})
    if is_demo:
        log.warning("The config names no data, so this is the DEMO: its videos and labels are made by the workflow.")


def model_slug(name: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '_', Path(name).name)[:60]}-{digest(name)[:8]}"


def watch_inputs(paths: Iterable[str | Path | None]) -> str:
    """A parameter that changes with the user's files. What the workflow makes is a rule's input instead."""
    return watch(path for path in paths if path and not Path(path).is_relative_to(RESULTS))
