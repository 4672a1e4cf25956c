"""Noise-adaptive weights: how likely each video is to show the change at all."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from vidcause.changeit.methods.base import Guides
from vidcause.changeit.settings import Relevance
from vidcause.changeit.similarity import EXEMPLARS, similarities
from vidcause.errors import UserError

TEMPERATURE = 0.001
PUBLISHED_SPREAD = 0.1  # the usual standard deviation of a category's published scores, which that τ suits
UNSCORED = {"score": np.nan, "weight": 1.0, "threshold": np.nan}  # with no phrases or exemplars to compare with


def relevance_score(similarity: np.ndarray) -> float:
    """Equation 7, from seconds × (initial, end) mean cosines. Two negative ones must not make a match."""
    initial, end = np.maximum(similarity, 0).T
    return float((np.maximum.accumulate(initial[:-1]) * end[1:]).max())


def otsu_threshold(scores: np.ndarray) -> float | None:
    """θ of appendix A, or None if all scores are equal.

    The variances are weighted by class size. Equation 11 omits that, but the published thresholds follow it.
    """
    ordered = np.sort(scores).astype(np.float64)
    splits = np.flatnonzero(np.diff(ordered) > 0)
    if not len(splits):
        return None
    below, sums = splits + 1, (ordered - ordered.mean()).cumsum()[splits]
    best = splits[(sums**2 / (below * (len(ordered) - below))).argmax()]
    return float(ordered[best : best + 2].mean())


def relevance_weights(scores: np.ndarray, threshold: float | None, temperature: float) -> np.ndarray:
    """Equation 8."""
    return np.ones(len(scores)) if threshold is None else 0.5 + 0.5 * np.tanh((scores - threshold) / temperature / 2)


def weigh(videos: Iterable[np.ndarray], trains: np.ndarray, guides: Guides, settings: Relevance) -> dict[str, Any]:
    """The columns `score`, `weight` and `threshold`. Only the videos that train have a say in the last."""
    if "initial" not in guides and EXEMPLARS[0] not in guides:
        return dict(UNSCORED)
    by_exemplars = settings.source == "exemplars" or (settings.source == "auto" and EXEMPLARS[0] in guides)
    names = EXEMPLARS if by_exemplars else ("initial", "end")
    if names[0] not in guides:
        raise UserError(f"`relevance.source` is {settings.source}, but there are none that the encoder reads.")
    scores = np.array([relevance_score(similarities(video, guides, names)) for video in videos])
    threshold = otsu_threshold(scores[trains])
    scale = 1 if by_exemplars or threshold is None else scores[trains].std() / PUBLISHED_SPREAD
    weights = relevance_weights(scores, threshold, settings.temperature or TEMPERATURE * scale)
    return {"score": scores, "weight": weights, "threshold": np.nan if threshold is None else threshold}
