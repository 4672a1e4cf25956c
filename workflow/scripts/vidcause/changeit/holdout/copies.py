"""Whether two videos are one recording, as opposed to two takes of one scene.

Takes look alike, and heavy compression moves a frame's features as far as another take does. What only copies share is
how they change from second to second, at one offset in time.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

LAG = 2  # seconds. Over one, a copy that is cut between two sampled frames shares little
WIDTH = 128  # features are projected to this, since every pair of seconds is compared
MIN_OVERLAP = 0.5  # of the shorter video, so that a channel's intro makes no copy
MIN_ROWS = 2
PICTURES_A_SECOND = 10
# Measured by benchmarks/copies.py.
SUSPECT, CERTAIN, CERTAIN_STRENGTH = 0.1, 0.85, 2.5
SAME_PICTURES, MAX_GREY_LEVELS, NOISE_GREY_LEVELS = 0.85, 16, 0.5


class Match(NamedTuple):
    offset: int  # second t of the second video is second t + offset of the first
    rows: int
    likeness: float  # the mean cosine of their changes at that offset
    strength: float  # by how much that beats other offsets, times the root of the rows

    @property
    def is_suspect(self) -> bool:
        return self.likeness > SUSPECT

    @property
    def is_certain(self) -> bool:
        """With no look at the pictures. Short videos have too few seconds for that, unless they are nearly the same."""
        return self.is_suspect and (self.strength > CERTAIN_STRENGTH or (self.likeness > CERTAIN and self.strength > 1))


def changes(features: np.ndarray) -> np.ndarray:
    """A unit row for each second: the direction in which the features move."""
    rows = features.astype(np.float32)
    rows = rows @ _projection(rows.shape[1]) if rows.shape[1] > WIDTH else rows
    moves = rows[LAG:] - rows[:-LAG]
    return moves / np.maximum(np.linalg.norm(moves, axis=1, keepdims=True), 1e-12)


def align(first: np.ndarray, second: np.ndarray) -> Match:
    """The best offset between two videos' `changes`."""
    if min(len(first), len(second)) < MIN_ROWS:
        return Match(0, 0, 0, 0)
    cosines = first @ second.T
    sums, counts = _diagonal_sums(cosines), _overlaps(len(first), len(second))
    strengths = np.where(_is_enough(counts), (sums - counts * cosines.mean()) / np.sqrt(counts), -np.inf)
    best = int(strengths.argmax())
    return Match(len(first) - 1 - best, int(counts[best]), float(sums[best] / counts[best]), float(strengths[best]))


def picture_likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The best correlation of their changes at any offset, from PICTURES_A_SECOND rows of grey pixels."""
    sparse, best = second[PICTURES_A_SECOND // 2 :: PICTURES_A_SECOND], 0.0
    for dense in (first[phase::PICTURES_A_SECOND] for phase in range(PICTURES_A_SECOND)):
        if min(len(dense), len(sparse)) > MIN_ROWS:
            one, two = _steps(dense), _steps(sparse)
            energies = np.broadcast_arrays(np.square(one).sum(1)[:, None], np.square(two).sum(1))
            scale = np.sqrt(_diagonal_sums(energies[0]) * _diagonal_sums(energies[1])) + 1e-6
            counts = _overlaps(len(one), len(two))
            gaps = _diagonal_sums(np.abs(dense[1:, None] - sparse[1:]).mean(2)) / counts
            allowed = _is_enough(counts) & (gaps < MAX_GREY_LEVELS)
            best = max(best, float((_diagonal_sums(one @ two.T) / scale).max(initial=0, where=allowed)))
    return best


def _steps(pictures: np.ndarray) -> np.ndarray:
    """Each second's change counts about the same, unless it is mere noise. Or one cut at the same time would do."""
    steps = np.diff(pictures, axis=0)
    return steps / np.sqrt(np.square(steps).mean(1, keepdims=True) + NOISE_GREY_LEVELS**2)


def _diagonal_sums(matrix: np.ndarray) -> np.ndarray:
    """From the bottom left corner to the top right. Read back with shorter rows, diagonals become columns."""
    height, width = matrix.shape
    padded = np.zeros((height, height + width), np.float32)
    padded[:, :width] = matrix[::-1]
    return padded.ravel()[:-height].reshape(height, -1).sum(0)


def _overlaps(height: int, width: int) -> np.ndarray:
    rising = np.arange(1, height + width)
    return np.minimum(np.minimum(rising, rising[::-1]), min(height, width))


def _is_enough(overlaps: np.ndarray) -> np.ndarray:
    return overlaps >= min(overlaps.max(), max(3, MIN_OVERLAP * overlaps.max()))


@cache
def _projection(width: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((width, WIDTH), np.float32)
