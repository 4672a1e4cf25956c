"""Scores every method of one category against its annotations."""

from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from vidcause.changeit.metrics import f1_by_class, match_annotations, mean, precision, summarise
from vidcause.corpus.video import Status, count_reasons
from vidcause.files import read_json, write_json
from vidcause.plugins import folder_name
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


def problem_of(table: pd.DataFrame, default: str, skipped: str | None) -> str | None:
    """Why the category has no answers. That costs this category alone."""
    if table.empty:
        return "it has no video files"
    if not (table.status == "kept").any():
        return f"none of its {len(table)} videos can be used ({count_reasons(table.reason)})"
    return skipped and f"the default method `{default}` cannot run, since {skipped}"


def main(
    videos: Path,
    dataset: str,
    names: tuple[str, ...],
    annotations: Path | None,
    predictions: Path,
    labels: Path,
    metrics: Path,
) -> None:
    """`names` are those of the methods, the default first."""
    table, folder, default = pd.read_parquet(videos), metrics.parent, names[0]
    truth, missing = match_annotations(annotations, table)
    for video_id, reason in missing.items():
        log.warning("%s: the annotation of '%s' is not scored (%s).", folder.name, video_id, reason)
    answers = {name: pd.read_parquet(folder / folder_name(name) / "predictions.parquet") for name in names}
    methods = {name: score_method(folder / folder_name(name), answers[name], truth) for name in names}
    if problem := problem_of(table, default, methods[default]["skipped"]):
        log.warning("%s has no answers: %s.", folder.name, problem)

    write_table(predictions, pd.concat([rows for rows in answers.values() if len(rows)] or [answers[default]]))
    rows = [(video_id, second, label) for video_id, known in truth.items() for second, label in enumerate(known)]
    write_table(labels, pd.DataFrame(rows, columns=["video_id", "time_s", "label"]))
    counts = {status: int((table.status == status).sum()) for status in get_args(Status)}
    content = {
        "dataset": dataset,
        "default_method": default,
        "problem": problem,
        "complete": not counts["pending"],
        "methods": methods,
        "videos": {"listed": len(table), **counts},
        "annotated": {"scored": len(truth), "missing": len(missing)},
        "missing_annotations": missing,
        "precisions": sorted(table.precision.dropna().unique()),
    }
    write_json(metrics, content)
