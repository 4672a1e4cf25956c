"""Precision as in section 5.2, F1 for each second, and their means."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vidcause.changeit.annotations import ACTION, END, INITIAL, annotation_files, read_labels
from vidcause.media.video.timeline import count_seconds

METRICS = ("state_precision", "action_precision", "f1")
LENGTH_TOLERANCE_S = 2


def match_annotations(folder: Path | None, videos: pd.DataFrame) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """The labels of each annotated video that can be scored, one a second; and why each other one cannot."""
    rows = {row.video_id: row for row in videos.itertuples()}
    truth, missing = {}, {}
    for video_id, file in annotation_files(folder).items():
        labels, video = read_labels(file), rows.get(video_id)
        if video is None:
            missing[video_id] = "no such video"
        elif video.status != "kept":
            missing[video_id] = f"{video.status}, {video.reason}"
        elif abs(len(labels) - (seconds := count_seconds(video.duration_s))) > LENGTH_TOLERANCE_S:
            missing[video_id] = f"other length: the annotation has {len(labels)} s and the video {seconds} s"
        else:
            truth[video_id] = np.array(labels + [0] * LENGTH_TOLERANCE_S)[:seconds]
    return truth, missing


def precision(truth: Sequence[np.ndarray], seconds: Sequence[Sequence[int]]) -> tuple[float, float]:
    """State and action precision over videos. A class that an annotation lacks is a miss."""
    hits = np.mean([labels[list(at)] == (INITIAL, ACTION, END) for labels, at in zip(truth, seconds, strict=True)], 0)
    return float(hits[0] + hits[2]) / 2, float(hits[1])


def f1_by_class(truth: np.ndarray, labels: np.ndarray) -> list[float | None]:
    """For the initial state, the action and the end state, over seconds. None where the truth has no such second."""
    return [
        float(2 * np.sum((truth == label) & (labels == label)) / (np.sum(truth == label) + np.sum(labels == label)))
        if label in truth
        else None
        for label in (INITIAL, ACTION, END)
    ]


def mean(values: Sequence[float | None]) -> float | None:
    """Of the values that exist."""
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def summarise(seeds: list[dict[str, float | None]]) -> dict[str, Any]:
    """Each metric's mean over seeds, and its standard deviation as `…_spread`."""
    summary: dict[str, Any] = {}
    for name in METRICS:
        known = [value for seed in seeds if (value := seed[name]) is not None]
        summary |= {name: mean(known), f"{name}_spread": float(np.std(known)) if known else None}
    return summary | {"seeds": seeds}
