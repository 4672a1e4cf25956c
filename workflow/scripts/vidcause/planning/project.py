"""What the Snakefile asks about the working directory as a whole."""

import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from vidcause.changeit.evaluation.closing import closing_lines
from vidcause.errors import UserError
from vidcause.files import read_record, write_json
from vidcause.models import PINS
from vidcause.paths import MARKER, RESULTS
from vidcause.progress import failure_in, log
from vidcause.store import ledger

# These folders' rules declare one file, since Snakemake would wipe a folder with all that users keep in it.
FOLDER_TARGETS = {
    "results/published/changeit": "results/published/changeit.json",
    "results/export/triplets": "results/export/triplets/README.md",
    "results/export/clips": "results/export/clips/clips.csv",
    "results/export/fiftyone": "results/export/fiftyone/labels.json",
    "results/export/changeit": "results/export/changeit/labels.csv",
}
REASON_FIGURES = ("accuracy", "f1", "map")


def claim_results(is_demo: bool, dry_run: bool) -> None:
    """A real run replaces the demo's results; the demo never replaces real ones."""
    was_demo = read_record(MARKER).get("demo")
    if is_demo and was_demo is False:
        raise UserError(
            f"{RESULTS}/ holds results of your own data, and this config names no data, so it would run the demo.\n"
            "Add --configfile with your config, or run the demo elsewhere with --directory demo."
        )
    if was_demo and not is_demo and not dry_run:
        ledger.delete(ledger.all_made())  # the store stays, since it is keyed by content
        shutil.rmtree(ledger.RECEIPTS, ignore_errors=True)
        MARKER.unlink()


def mark_results(is_demo: bool) -> None:
    write_json(MARKER, {"demo": is_demo})
    if is_demo:
        log.warning("The config names no data, so this is the DEMO: its videos and labels are made by the workflow.")


def print_scores(since: float) -> None:
    """End a run with the scores that it computed, and where to find them."""
    for paper, lines_of in (("changeit", closing_lines), ("whyact", _reason_lines)):
        path = RESULTS / paper / "metrics.json"
        # A run that was asked for single categories ends with theirs.
        files = [path] if _is_new(path, since) else [f for f in path.parent.glob("*/metrics.json") if _is_new(f, since)]
        for file in sorted(files):
            metrics = read_record(file)
            if paper == "changeit" and "answers" not in metrics:
                continue  # release 0.1 wrote it, and this run was asked for something else
            kind = metrics["dataset"]
            note = "the DEMO, whose data the workflow made" if kind == "demo" else f"{kind} data"
            pending = "" if metrics.get("complete", True) else " (INCOMPLETE: videos are pending)"
            heading = f"\n{paper} on {note}{pending}: {file.parent.absolute()}"
            print(heading, *lines_of({"categories": {file.parent.name: metrics}} | metrics), sep="\n", flush=True)


def _is_new(file: Path, since: float) -> bool:
    return bool(read_record(file)) and file.stat().st_mtime >= since


def _reason_lines(metrics: Mapping[str, Any]) -> Iterator[str]:
    yield " " * 32 + "".join(f"{name:>18}" for name in REASON_FIGURES)
    for method, scores in metrics["methods"].items():
        label = method + " (default)" * (method == metrics["default_method"])
        cells = ("-" if scores.get(name) is None else f"{scores[name]:.2f}" for name in REASON_FIGURES)
        yield f"  {label:<30}" + "".join(f"{cell:>18}" for cell in cells)


def print_errors(since: float) -> None:
    """End a failed run with its causes, which Snakemake's own report buries and a cluster job leaves in its log."""
    logs = [path for path in (RESULTS / "logs").rglob("*.log") if path.stat().st_mtime >= since]
    for cause in dict.fromkeys(filter(None, map(failure_in, logs))):
        print(f"\nThe run stopped: {cause}\n", file=sys.stderr, flush=True)


def pin_released_models() -> None:
    """Release 0.1 recorded a model's revision only in a rule's output, which Snakemake deletes before a rerun."""
    if not PINS.exists() and (RESULTS / "models").is_dir():
        shutil.copytree(RESULTS / "models", PINS)
