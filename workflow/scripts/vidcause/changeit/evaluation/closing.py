"""What a run says of ChangeIt when it ends."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from vidcause.changeit.evaluation.tables import TITLES, format_figure, format_table

NAMED = 12  # categories; metrics.json has the rest


def closing_lines(metrics: Mapping[str, Any]) -> Iterator[str]:
    categories = metrics["categories"]
    scored = {name: part["annotated"]["scored"] for name, part in categories.items() if part["annotated"]["scored"]}
    if table := format_table(metrics, differences=False):
        yield _listed("Scored", [f"{name} (n={count:,})" for name, count in scored.items()])
        if folds := metrics["cross_validation"]:
            teachers = folds["teachers"].replace("_", " ")
            yield f"Cross-validated in up to {folds['folds']} folds: {teachers} taught each model."
        yield from (table, "In brackets: the 95% interval over videos. n counts a video once in each category.")
        yield from _against_the_best(metrics)
    unscored = [
        f"{name} (found in {answers['found']:,} of {answers['found'] + answers['not_found']:,} videos"
        + (f"; {answers['given']:,} given)" if answers["given"] else ")")
        for name, part in categories.items()
        if (name not in scored or not table) and not part["problem"] and (answers := part["answers"])
    ]
    if unscored:
        yield _listed("Nothing to score in", unscored)
        yield "The answers are in the report, and in <category>/predictions.parquet and occurrences.parquet."
    yield from (f"{name} has no answers: {part['problem']}." for name, part in categories.items() if part["problem"])
    for key, what in (("missing_annotations", "Not scored"), ("unused_examples", "Examples that could not teach")):
        if left := [f"{name}/{video} ({why})" for name, part in categories.items() for video, why in part[key].items()]:
            yield _listed(what, left)


def _against_the_best(metrics: Mapping[str, Any]) -> Iterator[str]:
    for name in ("state_precision", "action_precision"):
        if gaps := {method: gap for method, gap in metrics["differences"].items() if gap[name] is not None}:
            best = min(gaps, key=lambda method: gaps[method][name])
            gap = format_figure(gaps[best], name, gaps[best]["n"][name], "+")
            yield f"{TITLES[name]} of {metrics['default_method']}, less that of the best other method, {best}: {gap}."


def _listed(heading: str, items: list[str]) -> str:
    more = f" and {len(items) - NAMED:,} more" if len(items) > NAMED else ""
    joined = ", ".join(item.replace(" ", "\xa0") for item in items[:NAMED])  # so that no line ends inside one
    options = {"subsequent_indent": "  ", "break_long_words": False, "break_on_hyphens": False}
    return textwrap.fill(f"{heading}: {joined}{more}.", 120, **options).replace("\xa0", " ")  # type: ignore[arg-type]
