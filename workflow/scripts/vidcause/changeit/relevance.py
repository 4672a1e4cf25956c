"""Noise-adaptive weights: how likely each video is to show the change at all."""

import numpy as np

TEMPERATURE = 0.001
PUBLISHED_SPREAD = 0.1  # the usual standard deviation of a category's published scores, which that τ suits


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
