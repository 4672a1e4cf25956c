"""Scores every method of one category against its annotations."""

from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from vidcause import job
from vidcause.changeit.metrics import f1_by_class, match_annotations, mean, precision, summarise
from vidcause.changeit.options import EvaluateOptions
from vidcause.corpus.video import Status
from vidcause.errors import UserError
from vidcause.files import read_json, write_json
from vidcause.progress import log
from vidcause.tables.parquet import write_table


def score_method(folder: Path, predictions: pd.DataFrame, truth: dict[str, np.ndarray]) -> dict[str, Any]:
    training = read_json(folder / "training.json")
    if training["skipped"] or not truth:
        return summarise([]) | {"skipped": training["skipped"]}
    seconds = pd.read_parquet(folder / "seconds.parquet", filters=[("video_id", "in", list(truth))])
    seeds: list[dict[str, float | None]] = []
    for seed, answers in predictions[predictions.video_id.isin(truth)].groupby("seed"):
        labels = [truth[video_id] for video_id in answers.video_id]
        state, action = precision(labels, answers[["initial_s", "action_s", "end_s"]].to_numpy())
        f1s = f1_by_class(np.concatenate(labels), seconds.label[seconds.seed == seed].to_numpy())
        complete = training["finds_action"]
        seeds.append(
            {"state_precision": state, "action_precision": action if complete else None}
            | {"f1": mean(f1s) if complete else None}
            | dict(zip(("f1_initial", "f1_action", "f1_end"), f1s, strict=True))
        )
    return summarise(seeds) | {"skipped": None} | best_checkpoint(pd.DataFrame(training["curve"]))


def best_checkpoint(curve: pd.DataFrame) -> dict[str, Any]:
    """The paper's way to report: each seed's best epoch on the test videos. It is optimistic, and selects nothing."""
    names = ["test_state_precision", "test_action_precision"]
    if names[0] not in curve:
        return {}
    best = curve.loc[curve[names].sum(axis=1).groupby(curve.seed).idxmax(), names].mean()
    return {"best_checkpoint_on_test": {name.removeprefix("test_"): float(best[name]) for name in names}}


def main(videos: Path, options: EvaluateOptions, predictions: Path, labels: Path, out: Path) -> None:
    table, folder, default = pd.read_parquet(videos), out.parent, options.methods[0]
    truth, missing = match_annotations(options.annotations, table)
    for video_id, reason in missing.items():
        log.warning("%s: the annotation of '%s' is not scored (%s).", folder.name, video_id, reason)
    answers = {name: pd.read_parquet(folder / name / "predictions.parquet") for name in options.methods}
    methods = {name: score_method(folder / name, answers[name], truth) for name in options.methods}
    if reason := methods[default]["skipped"]:
        raise UserError(f"{folder.name}: the default method `{default}` cannot run, since {reason}.")

    write_table(predictions, pd.concat([rows for rows in answers.values() if len(rows)]))
    rows = [(video_id, second, label) for video_id, known in truth.items() for second, label in enumerate(known)]
    write_table(labels, pd.DataFrame(rows, columns=["video_id", "time_s", "label"]))
    counts = {status: int((table.status == status).sum()) for status in get_args(Status)}
    metrics = {
        "dataset": options.dataset,
        "default_method": default,
        "complete": not counts["pending"],
        "methods": methods,
        "videos": {"listed": len(table), **counts},
        "annotated": {"scored": len(truth), "missing": len(missing)},
        "missing_annotations": missing,
        "precisions": sorted(table.precision.dropna().unique()),
    }
    write_json(out, metrics)


if __name__ == "__main__":
    job.run(main)
