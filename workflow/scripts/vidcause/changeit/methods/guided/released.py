"""Weights that release 0.1 trained give the answers that they gave: one occurrence, and its own kind of confidence."""

import numpy as np
from scipy.special import log_expit, log_softmax

from vidcause.changeit.methods.base import Scores, Weights
from vidcause.changeit.methods.guided.chain import posteriors
from vidcause.changeit.methods.guided.guides import combine
from vidcause.changeit.methods.guided.prior import measure, presence_odds, prior_logits
from vidcause.changeit.ordering import best_triple


def is_released(weights: Weights) -> bool:
    return "phase" in weights and "trust" not in weights


def released_scores(weights: Weights, features: np.ndarray) -> Scores:
    cosines = measure(weights, features)
    logits = combine(weights | {"trust": np.ones(1)}, features, prior_logits(weights, cosines))
    shown, phases, plainness = log_expit(logits[:, :1]), log_softmax(logits[:, 1:], 1), presence_odds(weights, cosines)
    labels = posteriors(np.column_stack([-logits[:, 0], 0.3 * (phases + np.log(3))]))
    clarity = 0.3 * (shown + phases) + np.outer(plainness - plainness.max(), [0.06, 0, 0.06])
    frames = np.pad(shown + 0.3 * phases, ((1, 1), (0, 0)), mode="edge")
    held = (frames[:-2] + frames[1:-1] + frames[2:]) / 3
    confidence = float(np.exp(held[best_triple(held), range(3)].mean()))
    return Scores(np.log(labels[:, 1:] + 1e-30) + clarity, labels.argmax(1), confidence)
