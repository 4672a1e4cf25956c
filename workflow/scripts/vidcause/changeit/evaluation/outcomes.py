"""What each answer gave on each labelled video. Every figure is computed from these rows alone."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from vidcause.changeit.annotations import ACTION
from vidcause.changeit.labels import PHASES, Labels, LabelSpan, from_seconds

OVERLAPS = (0.1, 0.3, 0.5)  # the intersections over union at which an occurrence counts for mAP
MEANS = ("state_precision", "action_precision", "action_iou")  # figures that are a mean over videos
AnswerRow = Mapping[str, Any]


def judge(
    truth: Mapping[str, Labels],
    answers: pd.DataFrame,
    occurrences: pd.DataFrame | None = None,
    seconds: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """A row for each labelled video, from one run of one method. NaN is where a video does not count for a figure.

    `answers` has a row for each video and the columns of predictions.parquet that the method fills; a figure whose
    column is absent is NaN throughout. A video with no answer is a miss. `seconds` are the label given to each second.

    mAP ranks the `occurrences` and, of a video with none, its answer: no method's threshold for `found` cuts it short.
    """
    answered = {row["video_id"]: row for row in answers[answers.video_id.isin(truth)].to_dict("records")}
    occurrences = answers if occurrences is None else occurrences
    found = defaultdict(list)
    if has_intervals := "action_start_s" in answers:
        for row in occurrences[occurrences.video_id.isin(truth)].dropna(subset="action_start_s").to_dict("records"):
            found[row["video_id"]].append(row)
    phases = {name: label for name, label in PHASES.items() if f"{name}_s" in answers}
    rows = []
    for video_id, labels in truth.items():
        answer = answered.get(video_id, {})
        row = (
            {"video_id": video_id, "present": bool(labels.spans)}
            | _ceilings(labels)
            | _precisions(labels, answer, phases)
        )
        if "confidence" in answers:
            row["confidence"] = _confidence(answer)
        if has_intervals and ACTION in labels.known:
            row |= _detections(labels.of(ACTION), found[video_id] or [answer] * pd.notna(answer.get("action_start_s")))
            if labels.of(ACTION):
                row["action_iou"] = max(_overlap(span, answer) for span in labels.of(ACTION))
        if seconds:
            row |= _agreement(labels, seconds[video_id], phases)
        rows.append(row)
    return pd.DataFrame(rows)


def precision(truth: Sequence[Labels | np.ndarray], seconds: Sequence[Sequence[int]]) -> tuple[float | None, ...]:
    """State and action precision alone, from three seconds of each video. An array has the label of each second."""
    hits = [
        _precisions(
            labels if isinstance(labels, Labels) else from_seconds(labels.tolist()),
            {f"{name}_s": second for name, second in zip(PHASES, three, strict=True)},
            PHASES,
        )
        for labels, three in zip(truth, seconds, strict=True)
    ]
    return tuple(None if math.isnan(mean) else mean for mean in pd.DataFrame(hits).mean())


def overlap(first: tuple[float, float], second: tuple[float, float]) -> float:
    """Intersection over union, of two intervals' start and stop."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared / (max(first[1], second[1]) - min(first[0], second[0])) if shared > 0 else 0.0


def _overlap(span: LabelSpan, answer: AnswerRow) -> float:
    if pd.isna(answer.get("action_start_s")):
        return 0.0
    return overlap((span.start_s, span.stop_s), (answer["action_start_s"], answer["action_stop_s"]))


def _confidence(answer: AnswerRow) -> float:
    return -math.inf if pd.isna(answer.get("confidence")) else float(answer["confidence"])


def _asked(labels: Labels) -> frozenset[int]:
    """The classes whose second is scored. A table's `none` has no right second."""
    return labels.known if labels.spans or labels.per_second else frozenset()


def _precisions(labels: Labels, answer: AnswerRow, phases: Mapping[str, int]) -> dict[str, float]:
    """Section 5.2: whether the chosen seconds have the right label."""
    hits = {
        label: not pd.isna(second := answer.get(f"{name}_s", math.nan))
        and any(math.floor(second) in span.seconds for span in labels.of(label))
        for name, label in phases.items()
        if label in _asked(labels)
    }
    states = [hit for label, hit in hits.items() if label != ACTION]
    return {
        "state_precision": sum(states) / len(states) if states else math.nan,
        "action_precision": float(hits.get(ACTION, math.nan)),
    }


def _ceilings(labels: Labels) -> dict[str, float]:
    """The most that three whole seconds in order, and an interval of whole seconds, can score."""
    last = math.inf if labels.length is None else labels.length - 1
    initial, action, end = ([span.seconds for span in labels.of(label) if span.seconds] for label in PHASES.values())
    earliest, latest = min((run[0] for run in initial), default=math.inf), max((run[-1] for run in end), default=-1)
    states = 2 if earliest + 2 <= min(latest, last) else int((bool(initial) and earliest + 2 <= last) or latest >= 2)
    best = dict.fromkeys(MEANS, math.nan)
    if asked := _asked(labels) - {ACTION}:
        best["state_precision"] = states / len(asked)
    if ACTION in _asked(labels):
        best["action_precision"] = float(any(run[-1] >= 1 and run[0] < last for run in action))
    if spans := labels.of(ACTION):
        roundings = product(spans, (math.floor, math.ceil), (math.floor, math.ceil))
        best["action_iou"] = max(overlap((s.start_s, s.stop_s), (a(s.start_s), b(s.stop_s))) for s, a, b in roundings)
    return {f"best_{name}": value for name, value in best.items()}


def _detections(true: Sequence[LabelSpan], found: Sequence[AnswerRow]) -> dict[str, Any]:
    """As in ActivityNet: the most confident first, each takes the free true interval that it overlaps most."""
    found = sorted(found, key=lambda row: (-_confidence(row), row["action_start_s"], row["action_stop_s"]))
    overlaps = np.array([[_overlap(span, row) for span in true] for row in found]).reshape(len(found), len(true))
    outcome: dict[str, Any] = {"actions": len(true), "detections": [_confidence(row) for row in found]}
    for least in OVERLAPS:
        free, hits = np.ones(len(true), bool), []
        for row in overlaps:
            hits.append(bool((row * free).max(initial=0) >= least - 1e-9))
            if hits[-1]:
                free[(row * free).argmax()] = False
        outcome[f"hits_{least}"] = hits
    return outcome


def _agreement(labels: Labels, said: np.ndarray, phases: Mapping[str, int]) -> dict[str, int]:
    """For F1: the seconds of each class in the labels, in the answer, and in both."""
    true = labels.each_second()
    counts: dict[str, int] = {}
    for name, label in phases.items():
        if label in labels.known:
            ours, theirs = true == label, said == label
            counts |= {f"true_{name}": ours.sum(), f"said_{name}": theirs.sum(), f"both_{name}": (ours & theirs).sum()}
    return counts
