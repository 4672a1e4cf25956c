"""The default method. It learns from whatever a category has: phrases, exemplars, examples and unlabelled videos.

The guides (`guides`, `self_training`) and the examples (`examples`) each give an opinion on every second.
`episodes` puts their mean in order, and finds none, one or many occurrences.
"""

from collections.abc import Iterator

import numpy as np

from vidcause.changeit.methods.base import ChangeMethod, Checkpoint, Scores, TrainingSet, Weights
from vidcause.changeit.methods.guided.episodes import decode
from vidcause.changeit.methods.guided.examples import examples_opinion, learn_examples
from vidcause.changeit.methods.guided.guides import guides_opinion, trust
from vidcause.changeit.methods.guided.opinion import pool
from vidcause.changeit.methods.guided.released import is_released, released_scores
from vidcause.changeit.methods.guided.self_training import ROUNDS, self_train

TRUSTED_SAY = 3  # what fully trusted classifiers add to the guides' say of 1. The examples' is the root of their number


class Guided(ChangeMethod):
    about = "Learns from the phrases, exemplars, examples and unlabelled videos"
    version = 2
    learns = True
    needs = ("guidance",)

    @property
    def epochs(self) -> int:
        return ROUNDS + 1

    def fit(self, data: TrainingSet, seed: int) -> Iterator[Checkpoint]:
        weights = dict(data.guides)
        if any(example.labels.any() for example in data.examples):
            weights |= learn_examples(data.examples, data.videos)
        if data.guides:
            yield from self_train(data, weights)
        yield Checkpoint(weights.copy)

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        features, opinions = np.asarray(features, np.float32), []
        if is_released(weights):
            return released_scores(weights, features)
        if "initial" in weights or "video_initial" in weights or "exemplar_initial" in weights:
            opinions.append((guides_opinion(weights, features), 1 + TRUSTED_SAY * trust(weights)))
        if "examples" in weights:
            opinions.append((examples_opinion(weights, features), weights["examples"][0] ** 0.5))
        return decode(pool(*zip(*opinions, strict=True)), features, trust(weights))
