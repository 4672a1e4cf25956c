"""The paper's metric (section 5), with mean average precision and bootstrap intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vidcause.whyact.clip import Decision, Labelled

MEASURES = ("accuracy", "precision", "recall", "f1", "map")
RESAMPLES = 2000


def measure_clip(answer: np.ndarray, prediction: Decision) -> list[float]:
    """In the order of MEASURES. Labels with equal scores all take the worst rank among them."""
    scores, chosen = prediction
    hits = (answer & chosen).sum()
    at_or_above = scores[None, :] >= scores[answer, None]
    return [
        (answer == chosen).mean(),
        hits / max(1, chosen.sum()),
        hits / answer.sum(),
        2 * hits / (chosen.sum() + answer.sum()),
        ((at_or_above & answer).sum(1) / at_or_above.sum(1)).mean(),
    ]


def evaluate(truth: Labelled, predictions: Sequence[Decision], actions: bool = True) -> dict[str, Any]:
    """Each measure is averaged within an action, then across actions; accuracy counts (clip, label) pairs.

    `interval` holds the middle 95% of the same figure when the videos are drawn again with replacement.
    """
    values = np.array([measure_clip(*pair) for pair in zip(truth.answers, predictions, strict=True)])
    weights = np.ones_like(values)
    weights[:, 0] = [len(answer) for answer in truth.answers]
    action_of = np.array([clip.action for clip in truth.clips])
    videos, video_of = np.unique([clip.video_id for clip in truth.clips], return_inverse=True)
    draws = np.random.default_rng(0).multinomial(len(videos), np.full(len(videos), 1 / len(videos)), RESAMPLES)
    counts = np.vstack([np.ones(len(videos)), draws])  # the first row is the data as it is

    means = {}
    for action in dict.fromkeys(action_of.tolist()):
        own = action_of == action
        times = counts[:, video_of[own]]
        with np.errstate(invalid="ignore"):  # a draw may hold no clip of this action
            means[action] = times @ (values * weights)[own] / (times @ weights[own])
    overall = _summary(np.nanmean(list(means.values()), axis=0), len(action_of))
    each = {action: _summary(rows, int((action_of == action).sum())) for action, rows in means.items()}
    return overall | {"actions": each} if actions else overall


def calibration(truth: Labelled, predictions: Sequence[Decision]) -> dict[str, Any]:
    """How far probabilities are from frequencies, over all (clip, label) pairs in ten equal ranges."""
    said, right = np.concatenate([p.scores for p in predictions]), np.concatenate(truth.answers)
    ranges = np.minimum(9, (said * 10).astype(int))
    groups = [ranges == number for number in np.unique(ranges)]
    bins = [{"pairs": int(g.sum()), "probability": said[g].mean(), "frequency": right[g].mean()} for g in groups]
    error = sum(abs(said[group].sum() - right[group].sum()) for group in groups) / len(said)
    return {"brier": ((said - right) ** 2).mean(), "expected_error": error, "bins": bins}


def _summary(rows: np.ndarray, clips: int) -> dict[str, Any]:
    bounds = np.nanpercentile(rows, [2.5, 97.5], axis=0).T.tolist()
    return {
        **dict(zip(MEASURES, rows[0].tolist(), strict=True)),
        "interval": dict(zip(MEASURES, bounds, strict=True)),
        "clips": clips,
    }
