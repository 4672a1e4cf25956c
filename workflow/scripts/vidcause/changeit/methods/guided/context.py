"""Describes each second by itself and by what comes before and after it."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vidcause.changeit.similarity import unit

AROUND = (2.0, 0.7)  # the reach of a part, in steps, and its share of a cosine against the step's own 1
EACH_SIDE = ((4.0, 0.25), (20.0, 0.25))


def smooth(rows: np.ndarray, sigma: float) -> np.ndarray:
    return gaussian_filter1d(rows, sigma, axis=0, truncate=3)


def before(rows: np.ndarray, reach: float) -> np.ndarray:
    """The mean of the earlier rows, each fading over `reach` rows. Rows before the first count as 0."""
    keep, shift = math.exp(-1 / reach), 1
    means = np.concatenate([np.zeros_like(rows[:1]), (1 - keep) * rows[:-1]])
    while shift < min(len(rows), 8 * reach):  # each pass doubles how far back a row sees
        means[shift:] += keep**shift * means[:-shift]
        shift *= 2
    return means


def after(rows: np.ndarray, reach: float) -> np.ndarray:
    return before(rows[::-1], reach)[::-1]


def in_context(rows: np.ndarray) -> np.ndarray:
    """Unit rows, six times as wide. Adding salt and adding pepper look alike, but not what lies around them."""
    rows = unit(rows)
    parts = [(rows, 1.0), (smooth(rows, AROUND[0]), AROUND[1])]
    parts += [(side(rows, reach), share) for reach, share in EACH_SIDE for side in (before, after)]
    total = sum(share for _, share in parts)
    return np.hstack([unit(part) * (share / total) ** 0.5 for part, share in parts])
