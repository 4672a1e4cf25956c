"""Linear discriminant analysis on soft labels, streamed a few videos at a time."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

SHRINKAGE = 1.0  # added to the covariance's diagonal, as a share of its mean: tens of videos cannot fill 768² entries
VIDEOS_AT_ONCE = 16  # adding up a product of 768² entries costs more than computing one video's


def fit_discriminant(videos: Iterable[np.ndarray], labels: list[np.ndarray], max_spread: float) -> np.ndarray:
    """(width + 1) × classes, the last row the bias. `labels` holds each second's weight in each class.

    Every class counts the same, however rare, so that self-training cannot collapse into the commonest one. Seconds
    are far from independent, which makes the logits overconfident; they are scaled down to `max_spread`.
    """
    totals = np.sum([video.sum(0) for video in labels], axis=0) + 1e-12
    sums, second_moment = np.zeros((len(totals), 1)), np.zeros((1, 1))
    pairs = zip(videos, labels, strict=True)
    while block := list(islice(pairs, VIDEOS_AT_ONCE)):
        rows, weights = map(np.concatenate, zip(*block, strict=True))
        shares = (weights / totals).astype(np.float32)
        sums = sums + shares.T @ rows
        rows *= np.sqrt(shares.mean(1, keepdims=True))
        second_moment = second_moment + rows.T @ rows
    centre = sums.mean(0)
    offsets = sums - centre
    total = second_moment - np.outer(centre, centre)
    within = total - offsets.T @ offsets / len(totals)
    ridge = SHRINKAGE * np.trace(total) / len(total) + 1e-6
    directions = np.linalg.solve(within + ridge * np.eye(len(total)), offsets.T)
    bias = -centre @ directions - np.einsum("kd,dk->k", offsets, directions) / 2
    spread = np.sqrt(max(np.einsum("dk,dk->", directions, total @ directions) / len(totals), 1e-12))
    return (min(1, max_spread / spread) * np.vstack([directions, bias - bias.mean()])).astype(np.float32)


def apply_discriminant(discriminant: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return rows @ discriminant[:-1] + discriminant[-1]
