"""From a method's scores to its answer for one video."""

import math
from dataclasses import dataclass

from vidcause.changeit.methods.base import Scores
from vidcause.changeit.ordering import best_triple, intervals


@dataclass(frozen=True)
class Prediction:
    """Second t covers t to t + 1. An interval includes its start and excludes its stop."""

    initial_s: int
    action_s: int
    end_s: int
    score: float  # equation 12
    confidence: float  # that the video shows the change at all, from 0 to 1
    initial_start_s: int
    initial_stop_s: int
    action_start_s: int
    action_stop_s: int
    end_start_s: int
    end_stop_s: int


def predict(scores: Scores) -> Prediction:
    seconds = best_triple(scores.log_scores)
    score = math.exp(scores.log_scores[seconds, range(3)].sum())
    confidence = score ** (1 / 3) if scores.confidence is None else scores.confidence
    initial, action, end = intervals(scores.labels, seconds)
    return Prediction(*seconds, score, confidence, *initial, *action, *end)
