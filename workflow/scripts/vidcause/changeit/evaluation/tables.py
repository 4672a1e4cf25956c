"""The figures as a table, for a terminal, Markdown or LaTeX."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from tabulate import tabulate

TITLES = {
    "state_precision": "State precision",
    "action_precision": "Action precision",
    "action_iou": "Action IoU",
    "presence_auc": "Presence AUC",
    "map": "mAP",
    "map_0.1": "mAP at 0.1",
    "map_0.3": "mAP at 0.3",
    "map_0.5": "mAP at 0.5",
}
HEADLINES = tuple(TITLES)[:5]
Style = Literal["simple", "pipe", "latex_booktabs"]


def format_table(
    metrics: Mapping[str, Any], names: Sequence[str] = HEADLINES, style: Style = "simple", differences: bool = True
) -> str:
    """Of the figures that any method has, each with its 95% interval. Empty if there are none."""
    methods, default = metrics["methods"], metrics["default_method"]
    names = [name for name in names if any(scores[name] is not None for scores in methods.values())]
    if not names:
        return ""
    sizes = {name: max(scores["n"][name] for scores in methods.values()) for name in names}

    def row(title: str, scores: Mapping[str, Any], sign: str = "") -> list[str]:
        if style == "pipe":
            title = re.sub(r"([\\`*|<>\[\]&]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", title)
        return [title, *(format_figure(scores, name, sizes[name], sign) for name in names)]

    rows = [row(method + " (default)" * (method == default), scores) for method, scores in methods.items()]
    if ceiling := low_ceilings(metrics, names):
        rows.append(["ceiling", *(f"{ceiling[name]:.2f}" if name in ceiling else "" for name in names)])
    rows.append(["n", *(f"{sizes[name]:,}" for name in names)])
    if differences:
        rows += [row(f"{default} - {method}", scores, "+") for method, scores in metrics["differences"].items()]
    return str(tabulate(rows, ["Method", *(TITLES[name] for name in names)], style, disable_numparse=True))


def format_figure(scores: Mapping[str, Any], name: str, size: int, sign: str = "") -> str:
    """With its own n, where that is not the column's."""
    if scores[name] is None:
        return "-"
    low, high = scores["interval"][name]
    own = "" if scores["n"][name] == size else f" n={scores['n'][name]:,}"
    return f"{scores[name]:{sign}.2f} [{low:{sign}.2f}, {high:{sign}.2f}]{own}"


def low_ceilings(metrics: Mapping[str, Any], names: Sequence[str]) -> dict[str, float]:
    """Those that the labels put under 1, as far as two decimals show."""
    ceiling = metrics["ceiling"]
    return {name: ceiling[name] for name in names if ceiling.get(name) is not None and round(ceiling[name], 2) < 1}
