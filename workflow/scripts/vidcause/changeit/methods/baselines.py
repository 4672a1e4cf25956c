"""Methods that learn nothing (section 5.4)."""

import zlib
from dataclasses import replace
from typing import ClassVar

import numpy as np

from vidcause.changeit.methods.base import ChangeMethod, NotApplicable, Scores, TrainingSet, Weights
from vidcause.changeit.similarity import EXEMPLARS, TEXTS, VIDEO_TEXTS, similarities


class ZeroShot(ChangeMethod):
    """The similarity of each frame to the descriptions, under the ordering constraint."""

    about = "Frames matched to text, untrained"
    is_baseline = True
    needs: ClassVar[tuple[str, ...]] = ("phrases",)
    printed: ClassVar[tuple[float, float | None]] = (0.30, 0.63)
    stands_in_for = "CLIP ViT-L/14"
    guides: ClassVar[tuple[str, ...]] = TEXTS
    guides_from: ClassVar[str] = "descriptions, and an encoder that reads text"

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        if self.guides[0] not in data.guides:
            raise NotApplicable(f"it needs {self.guides_from}")
        return {name: data.guides[name] for name in self.guides}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        return Scores.without_background(similarities(features, weights, self.guides) - 1)


class VideoZeroShot(ZeroShot):
    about = "Video matched to text, untrained"
    is_baseline = False
    printed, stands_in_for = (0.27, 0.50), "MIL-NCE S3D"
    guides = VIDEO_TEXTS
    guides_from = "descriptions and `changeit.video_encoder`"


class Exemplars(ZeroShot):
    """The similarity to the exemplar images. They show no action, so the method is scored on states alone."""

    about = "Frames matched to example images"
    needs = ("exemplars",)
    printed, stands_in_for = (0.29, None), ""
    guides, guides_from = EXEMPLARS, "exemplars"
    finds_action = False

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        initial, end = similarities(features, weights, self.guides).T - 1
        return Scores(np.stack([initial, np.zeros_like(end), end], axis=1), np.where(initial > end, 1, 3))


class Position(ChangeMethod):
    about = "Always 10%, 50% and 90% of the length"
    is_baseline = is_trivial = True

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        return {"shares": np.array([0.1, 0.5, 0.9])}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        length = len(features)
        distances = np.abs(np.arange(length)[:, None] - np.floor(weights["shares"] * length))
        return Scores.without_background(-distances / length)


class Random(ChangeMethod):
    about = "Three random seconds, in order"
    is_baseline = is_trivial = seeded = True
    printed = (0.15, 0.41)
    version = 2

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        return {"seed": np.array([seed])}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        rng = np.random.default_rng([int(weights["seed"][0]), zlib.crc32(features[:1].tobytes()), len(features)])
        scores = Scores.without_background(-rng.exponential(size=(len(features), 3)))
        return replace(scores, confidence=rng.random())  # the best of its scores would grow with the video's length
