"""Discriminative clustering (Alayrac et al., 2017): a closed-form linear classifier under the ordering constraint."""

from collections.abc import Iterator

import numpy as np

from vidcause.changeit.methods.base import (
    ChangeMethod,
    Checkpoint,
    Scores,
    TrainingSet,
    Weights,
    moments,
    require_videos,
    standardise,
)
from vidcause.changeit.ordering import best_triple

RIDGE = 0.1
STEPS = 100


class Clustering(ChangeMethod):
    """Frank-Wolfe on the labels Y that ridge regression fits best: min ‖Y − XW‖² / N + λ‖W‖².

    With W in closed form the cost is a convex quadratic in Y, and its linear step is equation 9.
    """

    about = "Discriminative clustering (Alayrac et al.)"
    learns = seeded = ignores_labels = True
    printed, stands_in_for = (0.30, 0.59), "Alayrac et al."

    @property
    def epochs(self) -> int:
        return STEPS

    def fit(self, data: TrainingSet, seed: int) -> Iterator[Checkpoint]:
        require_videos(data)
        scaling = moments(data.videos)
        videos = [standardise(video, scaling) for video in data.videos]
        starts = np.cumsum([0, *map(len, videos)])
        count = starts[-1]
        gram = sum(video.T @ video for video in videos)
        inverse = np.linalg.inv(gram + RIDGE * count * np.eye(len(scaling["mean"]))).astype(np.float32)

        def classifier(labels: np.ndarray) -> np.ndarray:
            return inverse @ sum(x.T @ y for x, y in zip(videos, np.split(labels, starts[1:-1]), strict=True))

        def residual(labels: np.ndarray) -> np.ndarray:
            linear = classifier(labels)
            return labels - labels.mean(0) - np.concatenate([video @ linear for video in videos])

        def corner(scores: np.ndarray) -> np.ndarray:
            labels = np.zeros((count, 3), np.float32)
            for start, video in zip(starts, np.split(scores, starts[1:-1]), strict=False):
                labels[start + np.array(best_triple(video)), range(3)] = 1
            return labels

        labels = corner(np.random.default_rng(seed).random((count, 3)))
        gradient = residual(labels)
        for _ in range(STEPS):
            direction = corner(-gradient) - labels
            change = residual(direction)
            step = np.clip(-np.vdot(gradient, direction) / max(np.vdot(direction, change), 1e-12), 0, 1)
            labels, gradient = labels + step * direction, gradient + step * change
            # Rounding takes the whole labels nearest to what the relaxed classifier predicts.
            fitted = labels - gradient
            yield Checkpoint(
                lambda fitted=fitted: scaling | {"linear": classifier(corner(fitted))},  # type: ignore[misc]
                {"loss": float(np.vdot(labels, gradient)) / len(videos)},
            )

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        return Scores.without_background(np.minimum(standardise(features, weights) @ weights["linear"] - 1, 0))
