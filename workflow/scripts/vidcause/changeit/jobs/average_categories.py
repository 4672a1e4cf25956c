"""Averages the categories, each with the same weight (section 5.2)."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.changeit.evaluation.bootstrap import summarise
from vidcause.errors import UserError
from vidcause.files import read_json, write_json
from vidcause.paths import RESULTS
from vidcause.progress import log
from vidcause.store import ledger

BEST = "best_checkpoint_on_test"


def average(categories: dict[str, dict[str, Any]], outcomes: pd.DataFrame) -> dict[str, Any]:
    parts = list(categories.values())
    names = list(dict.fromkeys(name for part in parts for name in part["methods"]))
    scores = summarise(outcomes, names)
    for name, figures in scores["methods"].items():
        if best := [found for part in parts if (found := part["methods"].get(name, {}).get(BEST))]:
            means = pd.DataFrame(best, dtype=float).mean()
            figures[BEST] = {figure: None if pd.isna(mean) else mean for figure, mean in means.items()}

    def total(field: str) -> dict[str, int]:
        return {key: sum(part[field][key] for part in parts) for key in parts[0][field]}

    return {
        "dataset": parts[0]["dataset"],
        "default_method": parts[0]["default_method"],
        "complete": all(part["complete"] for part in parts),
        "problems": {name: part["problem"] for name, part in categories.items() if part["problem"]},
        **scores,
        "cross_validation": parts[0]["cross_validation"],
        **{field: total(field) for field in ("videos", "answers", "annotated")},
        "precisions": sorted({precision for part in parts for precision in part["precisions"]}),
        "categories": categories,
    }


def set_aside(folder: Path, sheet: tuple[str, ...]) -> None:
    """Move the results of categories that have left the sheet. A typo in the sheet should not cost their weights."""
    left = [old for old in folder.iterdir() if old.name not in sheet and (old / "plan.json").exists()]
    made = ledger.all_made() if left else set()
    for old in left:
        targets = (RESULTS / "removed" / f"{old.relative_to(RESULTS)}{f'.{n}' if n else ''}" for n in count())
        target = next(target for target in targets if not target.exists())
        files = [file for file in made if file.is_relative_to(old) and file.exists()]
        # Release 0.1 kept no ledger, so its folders move whole.
        for file in files or [old]:
            (target / file.relative_to(old)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target / file.relative_to(old))
        ledger.delete(files)  # the folders that they leave empty
        log.info("%s is no longer in the sheet; its results are now in %s.", old.name, target)


def main(categories: list[Path], outcomes: list[Path], sheet: tuple[str, ...], metrics: Path) -> None:
    parts = {path.parent.name: read_json(path) for path in categories}
    if all(part["problem"] for part in parts.values()):
        raise UserError("\n".join(f"{name}: {part['problem']}." for name, part in parts.items()))
    write_json(metrics, average(parts, pd.concat(map(pd.read_parquet, outcomes))))
    set_aside(metrics.parent, sheet)
