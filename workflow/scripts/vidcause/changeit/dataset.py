"""Loads a category's features, for every method alike."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from vidcause.changeit.guides import Guides
from vidcause.changeit.settings import Training
from vidcause.corpus.video import count_reasons, refuse_pending
from vidcause.errors import UserError
from vidcause.tables.features import copy_path, read_features


@dataclass(frozen=True)
class TrainingSet:
    """All that a method may learn from. No annotated video is in it."""

    videos: list[np.ndarray]  # seconds × width each
    guides: Guides
    weights: np.ndarray  # equation 8
    copies: list[list[np.ndarray]] = field(default_factory=list)  # the videos again, once for each augmentation


def kept_videos(path: Path, allow_missing: bool = True) -> pd.DataFrame:
    table, name = pd.read_parquet(path), path.parent.name
    if not allow_missing:
        refuse_pending(list(table.itertuples()), f"videos of {name}")
    if not (table.status == "kept").any():
        reasons = count_reasons(table.reason)
        raise UserError(f"{name}: none of its {len(table)} videos can be used ({reasons}). See {path}.")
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
