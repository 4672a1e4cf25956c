"""Methods that learn nothing (section 5.4)."""

import zlib
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from vidcause.changeit.dataset import TrainingSet
from vidcause.changeit.methods.base import Checkpoint, Method, NotApplicable, Scores, Weights
from vidcause.changeit.options import MethodOptions
from vidcause.changeit.similarity import EXEMPLARS, TEXTS, VIDEO_TEXTS, similarities


class ZeroShot(Method):
    """The similarity of each frame to the descriptions, under the ordering constraint."""

    guides: ClassVar[tuple[str, ...]] = TEXTS
    needs: ClassVar[str] = "descriptions, and an encoder that reads text"

    def fit(self, data: TrainingSet, options: MethodOptions, seed: int) -> Iterator[Checkpoint]:
        if self.guides[0] not in data.guides:
            raise NotApplicable(f"it needs {self.needs}")
        yield Checkpoint(lambda: {name: data.guides[name] for name in self.guides})

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        return Scores.without_background(similarities(features, weights, self.guides) - 1)


class VideoZeroShot(ZeroShot):
    guides = VIDEO_TEXTS
    needs = "descriptions and `changeit.video_encoder`"


class Exemplars(ZeroShot):
    """The similarity to the exemplar images. They show no action, so the method is scored on states alone."""

    guides = EXEMPLARS
    needs = "exemplars"
    finds_action = False

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        initial, end = similarities(features, weights, self.guides).T - 1
        return Scores(np.stack([initial, np.zeros_like(end), end], axis=1), np.where(initial > end, 1, 3))


class Position(Method):
    """Always 10%, 50% and 90% of the length."""

    def fit(self, data: TrainingSet, options: MethodOptions, seed: int) -> Iterator[Checkpoint]:
        yield Checkpoint(lambda: {"shares": np.array([0.1, 0.5, 0.9])})

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        length = len(features)
        distances = np.abs(np.arange(length)[:, None] - np.floor(weights["shares"] * length))
        return Scores.without_background(-distances / length)


class Random(Method):
    """Random scores under the ordering constraint."""

    seeded = True

    def fit(self, data: TrainingSet, options: MethodOptions, seed: int) -> Iterator[Checkpoint]:
        yield Checkpoint(lambda: {"seed": np.array([seed])})

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        rng = np.random.default_rng([int(weights["seed"][0]), zlib.crc32(features[:1].tobytes()), len(features)])
        return Scores.without_background(-rng.exponential(size=(len(features), 3)))
