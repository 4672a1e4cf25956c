"""Linear discriminant analysis on soft labels, streamed a video at a time."""

import numpy as np
from scipy.linalg import lu_factor, lu_solve

SHRINKAGE = 1.0  # added to the covariance's diagonal, as a share of its mean: tens of videos cannot fill 768² entries


class ClassSums:
    """Each class's sum over all seconds, and every `stride`th second for the covariance, which costs far more."""

    def __init__(self, stride: int) -> None:
        self.stride, self.seen = stride, 0
        self.sums, self.totals = np.zeros((1, 1)), np.zeros(1)
        self.sample: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, rows: np.ndarray, origin: np.ndarray, labels: np.ndarray) -> None:
        """Rows count from `origin`. `labels` holds each second's weight in each class."""
        labels = labels.astype(np.float32)
        self.sums = self.sums + labels.T @ rows - np.outer(labels.sum(0), origin)
        self.totals = self.totals + labels.sum(0)
        some = slice(-self.seen % self.stride, None, self.stride)
        self.sample.append((rows[some] - origin, labels[some]))
        self.seen += len(rows)

    def discriminant(self, scale: np.ndarray, max_spread: float) -> np.ndarray:
        """(width + 1) × classes, the last row the bias, for rows that are divided by `scale`.

        Every class counts the same, however rare, so that self-training cannot collapse into the commonest one.
        Seconds are far from independent, which makes the logits overconfident; they are scaled down to `max_spread`.
        """
        means = (self.sums / (self.totals[:, None] + 1e-12) / scale).astype(np.float32)
        centre = means.mean(0)
        offsets = means - centre
        rows, labels = map(np.concatenate, zip(*self.sample, strict=True))
        shares = labels / (labels.sum(0) + 1e-12)
        rows /= scale
        own = shares.T @ rows  # the sample's class means
        rows *= np.sqrt(shares.mean(1, keepdims=True))
        within = rows.T @ rows - own.T @ own / len(own)
        total = within + offsets.T @ offsets / len(offsets)
        within[np.diag_indices_from(within)] += SHRINKAGE * max(total.diagonal().mean(), 0) + 1e-6
        directions = lu_solve(lu_factor(within), offsets.T)  # NumPy's solver would work in float64
        bias = -centre @ directions - np.einsum("kd,dk->k", offsets, directions) / 2
        spread = np.sqrt(max(np.einsum("dk,dk->", directions, total @ directions) / len(offsets), 1e-12))
        return (min(1, max_spread / spread) * np.vstack([directions, bias - bias.mean()])).astype(np.float32)


def apply_discriminant(discriminant: np.ndarray, rows: np.ndarray, origin: np.ndarray, scale: np.ndarray) -> np.ndarray:
    directions = discriminant[:-1] / scale[:, None]
    return rows @ directions - origin @ directions + discriminant[-1]
