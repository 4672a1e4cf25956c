"""Each figure of one run in one category, for many draws of its videos at once.

`draws` is draws × videos: how often each draw holds each video. A figure is NaN in a draw that gives it no meaning.
"""

from itertools import chain

import numpy as np
import pandas as pd

from vidcause.changeit.evaluation.outcomes import MEANS, OVERLAPS
from vidcause.changeit.labels import PHASES

MAPS = tuple(f"map_{least}" for least in OVERLAPS)
F1S = tuple(f"f1_{name}" for name in PHASES)
FIGURES = (*MEANS, "map", *MAPS, "presence_auc", "f1", *F1S)
MAX_CELLS = 2_000_000  # of an array of draws × videos or detections


class Run:
    """The outcomes of one run, as arrays."""

    def __init__(self, outcomes: pd.DataFrame) -> None:
        self.outcomes = outcomes
        self.means = {name: self._column(name) for name in MEANS}
        self.present, self.confidence = outcomes.present.to_numpy(bool), self._column("confidence")
        self.actions = self._column("actions")
        self.seconds = {name: [self._column(f"{part}_{name}") for part in ("true", "said", "both")] for name in PHASES}
        rows = np.flatnonzero(~np.isnan(self.actions))

        def joined(column: str) -> np.ndarray:
            return np.fromiter(chain.from_iterable(outcomes[column].to_numpy()[rows] if len(rows) else ()), float)

        self.detections, self.hits = joined("detections"), [joined(f"hits_{least}") for least in OVERLAPS]
        self.video_of = (
            np.repeat(rows, [len(found) for found in outcomes.detections.to_numpy()[rows]]) if len(rows) else rows
        )

    def _column(self, name: str) -> np.ndarray:
        return self.outcomes[name].to_numpy(float) if name in self.outcomes else np.full(len(self.outcomes), np.nan)

    def figures(self, draws: np.ndarray) -> np.ndarray:
        """Draws × FIGURES."""
        parts = 1 + len(draws) * max(draws.shape[1], len(self.detections)) // MAX_CELLS
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.vstack([self._figures(part.astype(float)) for part in np.array_split(draws, parts)])

    def _figures(self, draws: np.ndarray) -> np.ndarray:
        means = [draws @ np.nan_to_num(values) / (draws @ ~np.isnan(values)) for values in self.means.values()]
        true = draws @ np.nan_to_num(self.actions)
        maps = [average_precision(self.detections, hits, draws[:, self.video_of], true) for hits in self.hits]
        f1s = []
        for counts in self.seconds.values():
            labelled, said, both = (draws @ np.nan_to_num(count) for count in counts)
            f1s.append(np.where(labelled > 0, 2 * both / (labelled + said), np.nan))
        # A method that names no action has no F1 to set beside the others'.
        f1 = known_mean(np.array(f1s)) + (np.nan if self._lacks_action else 0)
        auc = area_under_curve(self.confidence, self.present, draws)
        return np.column_stack([*means, np.mean(maps, 0), *maps, auc, f1, *f1s])

    @property
    def _lacks_action(self) -> bool:
        return (
            np.isnan(self.means["action_precision"]).all() and not np.isnan(self._column("best_action_precision")).all()
        )

    def sizes(self) -> np.ndarray:
        """2 × FIGURES: the videos that count for each figure, and how many of them are of the kind that is scarcest."""
        sizes = {name: [np.sum(~np.isnan(values))] * 2 for name, values in self.means.items()}
        sizes |= {name: [np.sum(self.actions >= 0), np.sum(self.actions > 0)] for name in ("map", *MAPS)}
        sizes["presence_auc"] = [len(self.present), min(self.present.sum(), (~self.present).sum())]
        true = np.array([counts[0] for counts in self.seconds.values()])
        for name, rows in zip(("f1", *F1S), (true, *true[:, None]), strict=True):
            sizes[name] = [np.sum((rows >= 0).any(0)), np.sum((rows > 0).any(0))]
        return np.array([sizes[name] for name in FIGURES]).T


def known_mean(values: np.ndarray) -> np.ndarray:
    """Along the first axis, of the values that are not NaN."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, 0) / np.sum(~np.isnan(values), 0)


def area_under_curve(confidence: np.ndarray, present: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """The chance that a video with the change is given more confidence than one without. A tie is half."""
    if np.isnan(confidence).any():
        return np.full(len(draws), np.nan)
    shown, absent = (_by_rank(confidence, draws * kind) for kind in (present, ~present))
    return (absent * (shown.cumsum(1) - shown / 2)).sum(1) / (shown.sum(1) * absent.sum(1))


def average_precision(confidence: np.ndarray, hits: np.ndarray, draws: np.ndarray, true: np.ndarray) -> np.ndarray:
    """ActivityNet's: the mean, over the `true` intervals, of the best precision at that one's recall or beyond.

    `draws` is draws × detections. Detections of equal confidence count together, so their order changes nothing.
    """
    right, said = _by_rank(confidence, draws * hits), _by_rank(confidence, draws)
    precision = right.cumsum(1) / np.maximum(said.cumsum(1), 1)
    return (right * np.maximum.accumulate(precision[:, ::-1], 1)[:, ::-1]).sum(1) / true


def _by_rank(confidence: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The columns of `counts` summed for each distinct confidence, the highest first."""
    order = np.argsort(-confidence)
    _, starts = np.unique(-confidence[order], return_index=True)
    return np.add.reduceat(counts[:, order], starts, 1) if len(order) else counts
