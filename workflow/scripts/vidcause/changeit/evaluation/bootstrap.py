"""From outcomes to the figures of metrics.json: over a category's videos, then its seeds, then the categories."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from vidcause.changeit.evaluation.figures import FIGURES, Run, known_mean
from vidcause.changeit.evaluation.outcomes import MEANS

RESAMPLES = 1000
TAIL = 0.025  # on each side of a 95% interval


class Mean:
    """Of categories' figures, draw by draw. A category with no such figure in a draw stays out of that draw."""

    def __init__(self) -> None:
        self.total, self.count = np.zeros((2, 1 + RESAMPLES, len(FIGURES)))
        self.sizes = np.zeros((2, len(FIGURES)), int)
        self.categories = 0

    def add(self, figures: np.ndarray, sizes: np.ndarray) -> None:
        self.total += np.nan_to_num(figures)
        self.count += ~np.isnan(figures)
        self.sizes += sizes * ~np.isnan(figures[0])
        self.categories += 1

    def summary(self, lowest: float = 0) -> dict[str, Any]:
        """Each figure, and under `interval` and `n` its 95% interval and its videos. `lowest` is its least value."""
        summary: dict[str, Any] = dict.fromkeys(FIGURES) | {"interval": dict.fromkeys(FIGURES)}
        for column, name in enumerate(FIGURES):
            if self.count[0, column]:
                drawn = self.count[:, column] > 0
                values = self.total[drawn, column] / self.count[drawn, column]
                summary[name] = float(values[0])
                summary["interval"][name] = interval(values, self.sizes[1, column], lowest)
        return summary | {"n": dict(zip(FIGURES, self.sizes[0].tolist(), strict=True))}


def interval(values: np.ndarray, videos: int, lowest: float) -> list[float]:
    """The middle of the draws, the first of which is the data as it is.

    Draws from three hits are all hits, which is no certainty. So the interval also leaves room for the largest share of
    quite different videos that so few could all have missed. For hits alone, that is Clopper and Pearson's interval.
    """
    # Centred, since repeated videos raise an interpolated precision.
    low, high = np.quantile(values - values.mean() + values[0], [TAIL, 1 - TAIL]).clip(lowest, 1)
    unseen = 1 - TAIL ** (1 / max(1, videos))
    return [
        float(min(low, values[0] + unseen * (lowest - values[0]))),
        float(max(high, values[0] + unseen * (1 - values[0]))),
    ]


def draw_videos(count: int) -> np.ndarray:
    """Draws × videos: how often each is taken when as many are drawn with replacement. The first row has each once."""
    rng, draws = np.random.default_rng(0), np.ones((1 + RESAMPLES, count), np.uint8)
    for draw in draws[1:]:
        draw[:] = np.bincount(rng.integers(max(1, count), size=count), minlength=count)
    return draws


def summarise(outcomes: pd.DataFrame, methods: list[str]) -> dict[str, Any]:
    """`outcomes` are rows of `judge`, with their `category`, `method` and `seed`. The first method is the default.

    A video is drawn for all its categories, methods and seeds at once, which pairs the differences.
    """
    videos, places = np.unique(outcomes.video_id.to_numpy(object), return_inverse=True)
    draws = draw_videos(len(videos))
    means, differences = ({name: Mean() for name in names} for names in (methods, methods[1:]))
    seeds: dict[str, dict[int, list[np.ndarray]]] = {name: defaultdict(list) for name in methods}
    for _, category in outcomes.assign(place=places).groupby("category"):
        figures = {}
        for method, rows in category[category.method.isin(methods)].groupby("method"):
            runs, sizes = [], []
            for seed, own in rows.groupby("seed"):
                run = Run(own)
                runs.append(run.figures(draws[:, own.place]))
                sizes.append(run.sizes())
                seeds[method][seed].append(runs[-1][0])
            figures[method] = known_mean(np.array(runs)), np.max(sizes, 0)
            means[method].add(*figures[method])
        for method in differences.keys() & figures.keys() if methods[0] in figures else ():
            differences[method].add(figures[methods[0]][0] - figures[method][0], figures[method][1])
    return {
        "methods": {
            name: mean.summary() | _spreads(seeds[name]) | {"categories_scored": mean.categories}
            for name, mean in means.items()
        },
        "differences": {name: mean.summary(lowest=-1) for name, mean in differences.items() if mean.categories},
        "ceiling": _ceiling(outcomes),
    }


def _spreads(seeds: dict[int, list[np.ndarray]]) -> dict[str, Any]:
    """Each seed's figures, and their standard deviation where there are several."""
    table = pd.DataFrame([known_mean(np.array(seeds[seed])) for seed in sorted(seeds)], columns=FIGURES, dtype=float)
    spreads = {
        f"{name}_spread": float(table[name].std(ddof=0)) if table[name].count() > 1 else None for name in FIGURES
    }
    return spreads | {"seeds": table.astype(object).where(table.notna(), None).to_dict("records")}


def _ceiling(outcomes: pd.DataFrame) -> dict[str, float | None]:
    videos = outcomes.drop_duplicates(["category", "video_id"])
    best = videos.reindex(columns=[f"best_{name}" for name in MEANS]).groupby(videos.category).mean().mean()
    return {name: None if pd.isna(value) else float(value) for name, value in zip(MEANS, best, strict=True)}
