"""A method's scores: `clip_id`, `reason`, and `signals`, which is one score for all methods but fusion."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from vidcause.tables.parquet import write_table
from vidcause.whyact.clip import Clip


def write_scores(path: Path, clips: Sequence[Clip], scores: Sequence[np.ndarray]) -> None:
    rows = [
        (clip.clip_id, reason, np.atleast_1d(signals))
        for clip, values in zip(clips, scores, strict=True)
        for reason, signals in zip(clip.reasons, values, strict=True)
    ]
    write_table(path, pd.DataFrame(rows, columns=["clip_id", "reason", "signals"]))


def read_scores(path: Path) -> dict[str, np.ndarray]:
    """Reasons × signals, by clip id."""
    groups = pd.read_parquet(path).groupby("clip_id", sort=False)["signals"]
    return {str(clip_id): np.stack(rows.tolist()) for clip_id, rows in groups}
