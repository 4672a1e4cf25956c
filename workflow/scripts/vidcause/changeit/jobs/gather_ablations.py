"""Gathers the ablations' scores, and plots each group of them (the paper's figure 3)."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from vidcause import trace
from vidcause.files import atomic, read_json, write_json

PRECISIONS = ("state_precision", "action_precision")
TITLES = {"size": "Most relevant videos used (%)", "negatives": "Distance of action negatives, κ (s)"}
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # told apart with any colour vision
MARKERS = "osD^"


def plot(group: str, runs: dict[str, dict[str, Any]], reference: dict[str, Any], dataset: str) -> Figure:
    """`runs` holds each ablation's methods, and `reference` those of the config as it stands."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    figure.suptitle(f"{TITLES.get(group, group.capitalize())}, on {dataset} data")
    methods = dict.fromkeys(method for scores in runs.values() for method in scores)
    for axes, metric in zip(figure.subplots(1, 2), PRECISIONS, strict=True):
        for number, method in enumerate(methods):
            colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
            points = [
                (x + 0.08 * number, scores[method][metric], scores[method][f"{metric}_spread"] or 0)
                for x, scores in enumerate(runs.values())
                if scores.get(method, {}).get(metric) is not None
            ]
            if points:
                axes.errorbar(*zip(*points, strict=True), fmt=marker, color=colour, capsize=3, label=method)
            if (level := reference.get(method, {}).get(metric)) is not None:
                axes.axhline(level, color=colour, linestyle=":", label=f"{method}, unchanged")
        axes.set_xticks(range(len(runs)), [name.removeprefix(f"{group}_").replace("_", " ") for name in runs])
        axes.set(ylabel=metric.replace("_", " ").capitalize(), ylim=(-0.04, 1.04), xlim=(-0.5, len(runs) - 0.4))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def main(reference: Path, runs: list[Path], overrides: dict[str, Any], summary: Path) -> None:
    unchanged = read_json(reference)
    scores = {path.parent.name: read_json(path)["methods"] for path in runs}
    plots = []
    for group in dict.fromkeys(name.split("_")[0] for name in scores):
        members = {name: methods for name, methods in scores.items() if name.split("_")[0] == group}
        plots.append(trace.makes(summary.with_suffix(f".{group}.png")))
        with atomic(plots[-1]) as partial:
            plot(group, members, unchanged["methods"], unchanged["dataset"]).savefig(partial, format="png", dpi=130)
    result = {
        "dataset": unchanged["dataset"],
        "unchanged": unchanged["methods"],
        "ablations": {name: {"overrides": overrides[name], "methods": methods} for name, methods in scores.items()},
        "plots": [path.name for path in plots],
    }
    write_json(summary, result)
