"""Lays out charts as fractions of their box. The templates draw them, so that their text suits any screen."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from vidcause.errors import reason_kind


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[tuple[float, str]]  # place and label

    @classmethod
    def over(cls, low: float, high: float, integer: bool = False, tight: bool = False) -> "Axis":
        """From one round number to another, or if `tight` from `low` to `high`."""
        if high - low <= 1e-9 * abs(high):
            low, high = (low, low + 1) if integer else (low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10)
        values = np.array(MaxNLocator(4, integer=integer, steps=[1, 2, 5, 10]).tick_values(low, high))
        if not tight:
            low, high = values[0], values[-1]
        ticks = [((value - low) / (high - low), f"{value + 0:,.6g}") for value in values if low <= value <= high]
        return cls(low, high, ticks)

    def place(self, value: Any) -> Any:
        return (value - self.low) / (self.high - self.low)


def histogram(scores: np.ndarray, threshold: float | None) -> dict[str, Any]:
    """θ falls on an edge, so that every bar is on one side of it."""
    edge = scores.min() if threshold is None else threshold
    width = (np.ptp(scores) or abs(edge) or 1) / np.clip(2 * round(len(scores) ** 0.5), 8, 40)
    counts = Counter(np.floor((scores - edge) / width).astype(int).tolist())
    x = Axis.over(edge + min(0, *counts) * width, edge + (max(counts) + 1) * width, tight=True)
    y = Axis.over(0, max(counts.values()), integer=True)
    bars = [
        {"x": x.place(edge + n * width), "width": width / (x.high - x.low), "height": y.place(count)}
        | {"videos": count, "below": n < 0}
        for n, count in sorted(counts.items())
    ]
    return {"x": x, "y": y, "bars": bars, "threshold": None if threshold is None else x.place(threshold)}


def curves(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A chart for each figure of training.json that has more than one epoch, with a line for each seed."""
    table, charts = pd.DataFrame(rows), []
    for name in table.columns.drop(["seed", "epoch"], errors="ignore"):
        known = table[table[name].notna()]
        if known.epoch.nunique() > 1:
            x = Axis.over(known.epoch.min(), known.epoch.max(), integer=True, tight=True)
            y = Axis.over(min(0, known[name].min()), known[name].max())
            lines = [
                " ".join(f"{a:.4f},{1 - b:.4f}" for a, b in zip(x.place(run.epoch), y.place(run[name]), strict=True))
                for _, run in known.groupby("seed")
            ]
            charts.append({"name": name.replace("_", " "), "x": x, "y": y, "lines": lines})
    return charts


class Step(NamedTuple):
    status: str
    reason: str
    number: int
    left: int  # after this step


def funnel(table: pd.DataFrame) -> dict[str, Any]:
    """From the rows of a table to those that are kept, by status and by the reason's first words."""
    lost = table[table.status != "kept"]
    counts = Counter(zip(lost.status, map(reason_kind, lost.reason), strict=True))
    steps, left = [], len(table)
    for (status, reason), count in counts.most_common():
        left -= count
        steps.append(Step(status, reason, count, left))
    return {"listed": len(table), "steps": steps, "kept": left}
