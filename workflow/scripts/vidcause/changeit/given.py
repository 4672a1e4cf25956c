"""The answer for a video whose labels are given: those labels."""

from dataclasses import asdict
from typing import Any

import numpy as np

from vidcause.changeit.annotations import ACTION, END, INITIAL
from vidcause.changeit.labels import PHASES, Labels
from vidcause.changeit.methods.base import Scores
from vidcause.changeit.predict import predict

OVERRIDING = 1e6  # more than any method's log scores differ by
Phases = dict[int, range]  # the seconds of each class that one occurrence has


def given_answer(labels: Labels, scores: Scores) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The video's row of predictions, and its occurrences. In the first, the method fills in what is not labelled."""
    found = _occurrences(labels.widened())
    if not found:
        return asdict(predict(scores)) | {"confidence": 0.0, "found": False}, []
    best = max(found, key=lambda phases: (len(phases), len(phases.get(ACTION, ()))))
    seconds, log_scores = np.arange(len(scores.labels)), scores.log_scores.astype(float).clip(-700)
    for label, run in best.items():
        log_scores[:, label - 1] = -OVERRIDING * np.abs(seconds - run[len(run) // 2])
    said = np.where(np.isin(scores.labels, list(best)), 0, scores.labels)
    for label, run in best.items():
        said[run.start : run.stop] = label
        others = [other - 1 for other in PHASES.values() if other not in best]
        log_scores[run.start : run.stop, others] -= 1000
    answer = asdict(predict(Scores(log_scores, said)))
    answer |= {name: time for name, time in _times(best).items() if time is not None}
    certain = {"confidence": 1.0}
    return answer | certain | {"score": 1.0, "found": True}, [_times(phases) | certain for phases in found]


def _occurrences(labels: Labels) -> list[Phases]:
    """One for each action, with the nearest states that lie between it and the actions on either side."""
    runs = {
        label: sorted((span.seconds[: (labels.length or 0) - span.seconds.start] for span in labels.of(label)), key=min)
        for label in PHASES.values()
    }
    if not runs[ACTION]:
        states = {label: runs[label][place] for label, place in ((INITIAL, 0), (END, -1)) if runs[label]}
        return [states] if states else []
    starts, found = [-1, *(run.start for run in runs[ACTION]), np.inf], []
    for action, previous, following in zip(runs[ACTION], starts, starts[2:], strict=False):
        before = [run for run in runs[INITIAL] if previous < run.start <= action.start]
        after = [run for run in runs[END] if action.start <= run.start < following]
        found.append({ACTION: action} | ({INITIAL: before[-1]} if before else {}) | ({END: after[0]} if after else {}))
    return found


def _times(phases: Phases) -> dict[str, Any]:
    times: dict[str, Any] = {}
    for name, label in PHASES.items():
        run = phases.get(label)
        values = (run[len(run) // 2], run.start, run.stop) if run else (None, None, None)
        times |= dict(zip((f"{name}_s", f"{name}_start_s", f"{name}_stop_s"), values, strict=True))
    return times
