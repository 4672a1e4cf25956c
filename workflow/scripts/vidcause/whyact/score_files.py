"""A method's scores: a row for each clip and reason, and a column for each of its signals."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from vidcause.tables.parquet import write_table
from vidcause.whyact.clip import Clip, Signals

KEYS = ["clip_id", "reason"]


def write_scores(path: Path, clips: Sequence[Clip], signals: Mapping[str, Signals]) -> None:
    rows = [
        {name: row[index] for name, row in signals[clip.clip_id].items()} | {"clip_id": clip.clip_id, "reason": reason}
        for clip in clips
        for index, reason in enumerate(clip.reasons)
    ]
    names = dict.fromkeys(name for each in signals.values() for name in each)
    write_table(path, pd.DataFrame(rows, columns=[*KEYS, *names]))


def read_scores(path: Path) -> dict[str, Signals]:
    """By clip id."""
    table = pd.read_parquet(path)
    columns = {name: table[name].to_numpy() for name in table.columns.drop(KEYS)}
    return {
        str(clip_id): {name: column[rows] for name, column in columns.items()}
        for clip_id, rows in table.groupby("clip_id").indices.items()
    }
