"""Scores every method of one category against its annotations."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd
from safetensors.numpy import load_file

from vidcause.changeit.dataset import match_labels
from vidcause.changeit.evaluation.bootstrap import summarise
from vidcause.changeit.evaluation.outcomes import judge
from vidcause.changeit.labels import Labels, read_category_labels
from vidcause.changeit.settings import CrossValidation
from vidcause.corpus.video import Status, count_reasons
from vidcause.files import read_json, write_json
from vidcause.plugins import folder_name
from vidcause.progress import log
from vidcause.tables.parquet import write_table


def judge_method(folder: Path, truth: dict[str, Labels], finds_action: bool) -> list[pd.DataFrame]:
    """The outcomes of each seed."""
    scored = [("video_id", "in", list(truth))]
    answers, found, seconds = (
        pd.read_parquet(folder / f"{name}.parquet", filters=scored)
        for name in ("predictions", "occurrences", "seconds")
    )
    outcomes = []
    for (method, seed), run in answers.groupby(["method", "seed"]):
        said = {name: rows.to_numpy() for name, rows in seconds[seconds.seed == seed].groupby("video_id").label}
        named = run if finds_action else run.drop(columns=run.filter(like="action_").columns)
        judged = judge(truth, named, found[found.seed == seed], said)
        outcomes.append(judged.assign(category=folder.parent.name, method=method, seed=seed))
    return outcomes


def best_checkpoint(curve: pd.DataFrame) -> dict[str, Any]:
    """The paper's way to report: each seed's best epoch on the test videos. It is optimistic, and selects nothing."""
    names = ["test_state_precision", "test_action_precision"]
    if names[0] not in curve:
        return {}
    figures = curve[names].astype(float)
    best = figures.loc[figures.sum(axis=1).groupby(curve.seed).idxmax()].mean()
    return {"best_checkpoint_on_test": {n.removeprefix("test_"): None if pd.isna(x) else x for n, x in best.items()}}


def problem_of(table: pd.DataFrame, default: str, skipped: str | None) -> str | None:
    """Why the category has no answers. That costs this category alone."""
    if table.empty:
        return "it has no video files"
    if not (table.status == "kept").any():
        return f"none of its {len(table)} videos can be used ({count_reasons(table.reason)})"
    return skipped and f"the default method `{default}` cannot run, since {skipped}"


def main(
    category: str,
    videos: Path,
    guides: Path,
    dataset: str,
    names: tuple[str, ...],
    annotations: Path | None,
    exemplars: Path | None,
    cross_validation: CrossValidation | None,
    predictions: Path,
    occurrences: Path,
    labels: Path,
    outcomes: Path,
    metrics: Path,
) -> None:
    """`names` are those of the methods, the default first."""
    table, default = pd.read_parquet(videos), names[0]
    folders = {name: metrics.parent / folder_name(name) for name in names}
    training = {name: read_json(folder / "training.json") for name, folder in folders.items()}
    truth, missing = match_labels(read_category_labels(annotations, category), table)
    if exemplars and truth:
        from vidcause.changeit.leaks import exemplar_sources  # with the decoder, which few categories need here

        missing |= exemplar_sources(exemplars, load_file(guides), table[table.status == "kept"], list(truth))
        truth = {name: own for name, own in truth.items() if name not in missing}
    for video_id, reason in missing.items():
        log.warning("%s: the annotation of '%s' is not scored (%s).", category, video_id, reason)
    for video_id, reason in training[default]["unused_examples"].items():
        log.warning("%s: the example '%s' does not teach (%s).", category, video_id, reason)
    if problem := problem_of(table, default, training[default]["skipped"]):
        log.warning("%s has no answers: %s.", category, problem)

    for path in (occurrences, predictions):
        answers = pd.concat([pd.read_parquet(folder / path.name) for folder in folders.values()])
        write_table(path, answers)
    rows = [(name, second, label) for name, known in truth.items() for second, label in enumerate(known.each_second())]
    write_table(labels, pd.DataFrame(rows, columns=["video_id", "time_s", "label"]))
    judged = [
        run for name in names if truth for run in judge_method(folders[name], truth, training[name]["finds_action"])
    ]
    judged = pd.concat(judged) if judged else pd.DataFrame(columns=["category", "method", "seed", "video_id"])
    write_table(outcomes, judged)

    scores = summarise(judged, list(names))
    for name, about in training.items():
        scores["methods"][name] |= {"skipped": about["skipped"]} | best_checkpoint(pd.DataFrame(about["curve"]))
    own = answers[(answers.method == default) & (answers.seed == 0) & ~answers.given]
    counts = {status: int((table.status == status).sum()) for status in get_args(Status)}
    content = {
        "dataset": dataset,
        "default_method": default,
        "problem": problem,
        "complete": not counts["pending"],
        **scores,
        "cross_validation": cross_validation and cross_validation.model_dump(),
        "videos": {"listed": len(table), **counts},
        "answers": {
            "found": int(own.found.sum()),
            "not_found": int((~own.found).sum()),
            "given": training[default]["examples"],
        },
        "annotated": {"scored": len(truth), "missing": len(missing)},
        "missing_annotations": missing,
        "unused_examples": training[default]["unused_examples"],
        "precisions": sorted(table.precision.dropna().unique()),
    }
    write_json(metrics, content)
