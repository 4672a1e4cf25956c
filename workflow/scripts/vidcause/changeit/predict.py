"""From a method's scores to its answers for one video: its best three seconds, and each occurrence."""

import math
from dataclasses import asdict, dataclass

from vidcause.changeit.methods.base import Episode, Scores
from vidcause.changeit.ordering import best_triple, intervals

FOUND = 0.5  # the confidence from which a change counts as there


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
    found: bool


@dataclass(frozen=True)
class OccurrenceRow:
    """As `Prediction`, with None for a phase that is not shown."""

    initial_s: int | None
    action_s: int | None
    end_s: int | None
    confidence: float
    initial_start_s: int | None
    initial_stop_s: int | None
    action_start_s: int | None
    action_stop_s: int | None
    end_start_s: int | None
    end_stop_s: int | None


def predict(scores: Scores) -> Prediction:
    """The likeliest occurrence, with a second for every phase, even if nothing is found."""
    return _answer(scores, max(_episodes(scores), key=lambda episode: episode.confidence))


def occurrences(scores: Scores) -> list[OccurrenceRow]:
    """Those that are found, in order of time."""
    found = []
    for episode in _episodes(scores):
        if (answer := asdict(_answer(scores, episode)))["found"]:
            times = {
                f"{phase}_{time}": answer[f"{phase}_{time}"] if shown else None
                for phase, shown in zip(("initial", "action", "end"), episode.shown, strict=True)
                for time in ("s", "start_s", "stop_s")
            }
            found.append(OccurrenceRow(confidence=answer["confidence"], **times))
    return found


def _episodes(scores: Scores) -> tuple[Episode, ...]:
    if scores.episodes:
        return scores.episodes
    confidence = scores.confidence
    if confidence is None:
        confidence = math.exp(scores.log_scores[best_triple(scores.log_scores), range(3)].mean())
    return (Episode(0, len(scores.labels), confidence),)


def _answer(scores: Scores, episode: Episode) -> Prediction:
    start, log_scores = episode.start, scores.log_scores[episode.start : episode.stop]
    seconds = best_triple(log_scores)
    score = math.exp(log_scores[seconds, range(3)].sum())
    spans = intervals(scores.labels[start : episode.stop], seconds)
    initial, action, end = ((start + first, start + stop) for first, stop in spans)
    # Equation 12 ranks videos but has no scale, so a method with no confidence of its own never says no.
    found = bool(episode.confidence >= FOUND) or (scores.confidence is None and not scores.episodes)
    best = start + seconds[0], start + seconds[1], start + seconds[2]
    return Prediction(*best, score, float(episode.confidence), *initial, *action, *end, found)
