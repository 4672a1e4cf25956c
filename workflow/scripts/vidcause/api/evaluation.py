"""Scores predictions that were made anywhere, with the code that scores the workflow's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from vidcause.changeit.evaluation.bootstrap import summarise
from vidcause.changeit.evaluation.outcomes import judge
from vidcause.changeit.evaluation.predictions import best_answers, read_predictions
from vidcause.changeit.labels import Labels, from_rows, read_category_labels, table_categories
from vidcause.errors import UserError, suggest
from vidcause.progress import log
from vidcause.tables.records import Source, as_source, describe_source

Table: TypeAlias = str | Path | pd.DataFrame


def evaluate(
    predictions: Table | Sequence[Table], labels: Table, *, default: str | None = None, category: str | None = None
) -> dict[str, Any]:
    """The figures of each method as in metrics.json, with `default` (or else the first) set against the others.

    `labels` is a label table, a folder of per-second files, or a folder of such folders named by category.
    """
    sources = list(map(as_source, [predictions] if isinstance(predictions, Table) else predictions))
    truth = _read_truth(as_source(labels))
    answers, occurrences = _read_all(sources, list(truth), category)
    methods = list(answers.method.unique())
    if default and default not in methods:
        raise UserError(f"The predictions have no method '{default}'. {suggest(default, methods)}")
    methods.sort(key=lambda method: method != default)

    parts = []
    for name, rows in answers.groupby("category"):
        given = set(rows.video_id[rows.given])  # their labels taught
        known = {video: found for video, found in truth.get(name, truth.get("", {})).items() if video not in given}
        for (method, seed), run in rows.groupby(["method", "seed"]) if known else ():
            if unanswered := sorted(known.keys() - set(run.video_id)):
                message = "%s has no answer for %d of %d labelled videos, such as '%s'. They count as misses."
                log.warning(
                    message, " of ".join(filter(None, [method, name])), len(unanswered), len(known), unanswered[0]
                )
            found = occurrences.get((name, method, seed), run[:0])
            parts.append(judge(known, best_answers(run), found).assign(category=name, method=method, seed=seed))
            parts[-1]["answered"] = parts[-1].video_id.isin(run.video_id)
    if not any(part.answered.any() for part in parts):
        first = " of ".join(f"'{word}'" for word in answers.iloc[0][["video_id", "category"]] if word)
        raise UserError(f"{describe_source(as_source(labels))} labels none of the predicted videos, such as {first}.")
    outcomes = pd.concat(parts)
    if left := sorted(truth.keys() - set(outcomes.category) - {"", *([] if category is None else truth)}):
        log.warning("%d labelled categories have no predictions and are left out, such as '%s'.", len(left), left[0])
    categories = {name: summarise(rows, methods) for name, rows in outcomes.groupby("category")}
    overall = summarise(outcomes, methods) if len(categories) > 1 else next(iter(categories.values()))
    return {"default_method": methods[0], **overall, "categories": categories}


def _read_truth(source: Source) -> dict[str, dict[str, Labels]]:
    """By category, in lower case. Labels that name none are under the empty name."""
    if isinstance(source, Path) and source.is_dir():
        folders = {folder.name.lower(): folder for folder in sorted(source.glob("[!.]*/"))}
        flat = not folders or any(source.glob("*.csv"))
        return {
            name: read_category_labels(folder, name) for name, folder in ({"": source} if flat else folders).items()
        }
    return {name: from_rows(rows) for name, rows in table_categories(source).items()}


def _read_all(
    sources: list[Source], labelled: list[str], category: str | None
) -> tuple[pd.DataFrame, dict[Any, pd.DataFrame]]:
    """All predictions, each with a method and a category; and the occurrences of each category, method and seed."""
    if category and "" not in labelled and category.lower() not in labelled:
        raise UserError(f"The labels have no category '{category}'. {suggest(category, labelled)}")
    stems = [source.stem if isinstance(source, Path) else "predictions" for source in sources]
    answers = []
    occurrences: dict[Any, pd.DataFrame] = {}
    for number, (source, stem) in enumerate(zip(sources, stems, strict=True), 1):
        table = found = read_predictions(source)
        if isinstance(source, Path) and source.name == "predictions.parquet":  # as the workflow writes them
            found = read_predictions(beside) if (beside := source.with_name("occurrences.parquet")).exists() else table
        method = stem if stems.count(stem) == 1 else str(source) if isinstance(source, Path) else f"{stem} {number}"
        blanks = {"method": {"": method}}
        if (table.category == "").any():
            blanks["category"] = {"": category.lower() if category else _category_of(source, labelled)}
        answers.append(table.replace(blanks))
        own = dict(iter(found.replace(blanks).groupby(["category", "method", "seed"])))
        if twice := next(iter(own.keys() & occurrences.keys()), None):
            raise UserError(f"{describe_source(source)} has predictions of '{twice[1]}', as an earlier table does.")
        occurrences |= own
    table = pd.concat(answers, ignore_index=True)
    if (table := table[table.category == category.lower()] if category else table).empty:
        raise UserError(f"{describe_source(sources[0])} has no predictions{f' of {category!r}' if category else ''}.")
    return table, occurrences


def _category_of(source: Source, labelled: list[str]) -> str:
    """Of predictions that name none: the folder that they lie in, as in results/, or the only one there is."""
    folders = [folder.name.lower() for folder in source.absolute().parents[:2]] if isinstance(source, Path) else []
    if name := next((name for name in folders if name in labelled), None):
        return name
    if len(labelled) > 1:
        raise UserError(
            f"The labels have {len(labelled)} categories, and {describe_source(source)} names none. "
            "Add a `category` column, or choose one with --category."
        )
    return next(iter(labelled), "")
