"""What a method is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from vidcause.changeit.dataset import TrainingSet
from vidcause.changeit.options import MethodOptions

Weights = dict[str, np.ndarray]


class NotApplicable(Exception):
    """The category lacks what this method needs. The message says what."""


@dataclass(frozen=True)
class Scores:
    log_scores: np.ndarray  # seconds × (initial, action, end), for equation 9
    labels: np.ndarray  # the likeliest label of each second, numbered as in the annotations
    confidence: float | None = None  # that the video shows the change at all; None leaves it to equation 12

    @classmethod
    def without_background(cls, log_scores: np.ndarray) -> "Scores":
        return cls(log_scores, 1 + log_scores.argmax(1))


@dataclass(frozen=True)
class Checkpoint:
    weights: Callable[[], Weights]  # a function, since most checkpoints are never looked at
    losses: dict[str, float] = field(default_factory=dict)


class Method:
    seeded: ClassVar[bool] = False  # whether another seed gives another result
    finds_action: ClassVar[bool] = True

    def epochs(self, options: MethodOptions) -> int:
        return 1

    def fit(self, data: TrainingSet, options: MethodOptions, seed: int) -> Iterator[Checkpoint]:
        """Yield after each epoch. The last checkpoint is the result."""
        raise NotImplementedError

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        """One video, from the weights alone."""
        raise NotImplementedError


def moments(videos: list[np.ndarray]) -> Weights:
    """What standardises the features, so that one learning rate suits every encoder."""
    count = sum(map(len, videos))
    mean = np.sum([video.sum(0, dtype=np.float64) for video in videos], axis=0) / count
    variance = np.sum([np.square(video - mean.astype(np.float32)).sum(0) for video in videos], axis=0) / count
    return {"mean": mean.astype(np.float32), "scale": np.sqrt(variance + 1e-8).astype(np.float32)}


def standardise(features: np.ndarray, weights: Weights) -> np.ndarray:
    return (features - weights["mean"]) / weights["scale"]


def require_videos(data: TrainingSet) -> None:
    if not data.videos:
        raise NotApplicable("every video is annotated, so none is left to train on")
