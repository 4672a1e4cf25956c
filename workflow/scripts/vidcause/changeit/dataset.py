"""A category's table of videos, with their labels and features."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vidcause.changeit.holdout import ANNOTATED
from vidcause.changeit.holdout.reuploads import find_reuploads
from vidcause.changeit.labels import LENGTH_TOLERANCE_S, Labels, by_video
from vidcause.changeit.settings import Training
from vidcause.corpus.video import refuse_pending
from vidcause.media.video.timeline import count_seconds
from vidcause.progress import log
from vidcause.tables.features import copy_path, read_features
from vidcause.tables.parquet import write_table

OWN_FEATURES = "own_features"  # their stage of the store
COLUMNS = {
    "video_id": "str",
    "status": "str",
    "reason": "str",
    "duration_s": "float",
    "features": "str",
    "video_features": "str",
    "precision": "str",
    "title": "str",
    "url": "str",
    "path": "str",
    "key": "str",
}


def write_video_table(path: Path, rows: list[dict[str, Any]], held_out: Mapping[str, str]) -> pd.DataFrame:
    """videos.parquet. `held_out` says why, by video id, and the copies of those videos join them."""
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS).sort_values("video_id")
    held_out = {**held_out, **find_reuploads(table, held_out)}
    for name, why in held_out.items():
        if why != ANNOTATED:
            log.warning("%s: '%s' is held out and trains nothing, as it is %s.", path.parent.name, name, why)
    table["held_out_as"] = table["video_id"].map(held_out).astype("str")
    table["held_out"] = table["held_out_as"].notna()
    write_table(path, table)
    return table


def match_labels(labels: Mapping[str, Labels], videos: pd.DataFrame) -> tuple[dict[str, Labels], dict[str, str]]:
    """The labels of each video that can be used, fitted to its length; and why each other one's cannot be."""
    rows = {row.video_id: row for row in videos.itertuples()}
    matched, missing = {}, {}
    for video_id, own in sorted(by_video(labels, rows).items()):
        if (video := rows.get(video_id)) is None:
            missing[video_id] = "no such video"
        elif video.status != "kept":
            missing[video_id] = f"{video.status}, {video.reason}"
        elif abs((seconds := count_seconds(video.duration_s)) - (own.length or seconds)) > LENGTH_TOLERANCE_S:
            missing[video_id] = f"other length: the annotation has {own.length} s and the video {seconds} s"
        else:
            matched[video_id] = own.fitted(seconds)
    return matched, missing


def lacks_pixels(videos: pd.DataFrame) -> pd.Series:
    """Which rows of videos.parquet came as the user's own features, with no video."""
    return videos.path.isna() & videos.features.map(lambda path: OWN_FEATURES in Path(str(path)).parts).astype(bool)


def kept_videos(path: Path, allow_missing: bool = True) -> pd.DataFrame:
    table = pd.read_parquet(path)
    if not allow_missing:
        refuse_pending(list(table.itertuples()), f"videos of {path.parent.name}")
    return table[table.status == "kept"].reset_index(drop=True)


def load_features(table: pd.DataFrame, copy: int = 0) -> list[np.ndarray]:
    """For each row of videos.parquet: the image features, then the video features if there are any."""
    return [
        np.hstack([read_features(copy_path(Path(path), copy)) for path in paths if isinstance(path, str)])
        for paths in zip(table.features, table.video_features, strict=True)
    ]


def training_rows(table: pd.DataFrame, relevance: pd.DataFrame, options: Training) -> np.ndarray:
    """Positions in the table of the videos to train on. A file that is there under two names counts once."""
    rows = np.flatnonzero(~table.held_out & ~table.key.duplicated())
    ranked = rows[np.argsort(-relevance.score.to_numpy()[rows], kind="stable")]
    return np.sort(ranked[: math.ceil(options.top_fraction * len(rows) - 1e-9)])
