"""Loads a category's features, for every method alike."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from vidcause.changeit.settings import Training
from vidcause.corpus.video import refuse_pending
from vidcause.tables.features import copy_path, read_features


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
