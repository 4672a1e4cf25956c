"""Features in which the answer is known."""

import numpy as np

from vidcause.changeit.evaluation.outcomes import precision
from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import Example, TrainingSet, fit_weights
from vidcause.changeit.predict import predict

WIDTH = 24
LOOKS = np.eye(WIDTH, dtype=np.float32)[:5]  # background, initial, action, end; and the object in any state


def label_sequence(rng, background=12):
    lengths = [rng.integers(background + 1), *rng.integers(6, 14, 3), rng.integers(background + 1)]
    return np.repeat([0, 1, 2, 3, 0], lengths)


def features(labels, rng, noise=0.15, scene=0.15):
    rows = LOOKS[labels] + (labels > 0)[:, None] * LOOKS[4] + scene * rng.standard_normal(WIDTH)
    return (rows + noise * rng.standard_normal(rows.shape)).astype(np.float16)


def text_guides(rng, vagueness=0.0):
    rows = LOOKS[:4] + np.outer([0, 1, 1, 1], LOOKS[4]) + vagueness * rng.standard_normal((4, WIDTH))
    return {name: row[None] for name, row in zip(("background", "initial", "action", "end"), rows, strict=True)}


def exemplar_guides(rng):
    return {"exemplar_initial": features(np.full(3, 1), rng), "exemplar_end": features(np.full(3, 3), rng)}


def fit(name, videos, guides, settings=None, seed=0, weights=None):
    """A function that scores a video."""
    method = METHODS[name](settings)
    taught = (
        [Example(videos[0], np.resize([1, 2, 3], len(videos[0])), frozenset({1, 2, 3}))]
        if "examples" in method.needs
        else []
    )
    data = TrainingSet(videos, guides, np.ones(len(videos)) if weights is None else weights, examples=taught)
    learnt = fit_weights(method, data, seed)
    return lambda video: method.score(learnt, video)


def precision_of(score, truth, videos):
    answers = [predict(score(video)) for video in videos]
    return precision(truth, [(answer.initial_s, answer.action_s, answer.end_s) for answer in answers])
