"""Video files to stored features, as whole processes: Snakemake against the usual script.

A third run in float32 shows what the precision brings, and how close the features stay.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from inputs import CATEGORY, CHANGEIT, category, footage, looped
from timing import compare, plain, project, vidcause
from vidcause.changeit.similarity import unit
from vidcause.config import Config
from vidcause.tables.features import read_features

TARGET = CATEGORY / "videos.parquet"


def encode(precision: str, make: Callable[[], object]) -> tuple[float, pd.DataFrame, np.ndarray]:
    with project({"precision": precision, "changeit": CHANGEIT}):
        make()
        wall_s, table = vidcause("run", TARGET).wall_s, pd.read_parquet(TARGET).query("status == 'kept'")
        return wall_s, table, unit(np.concatenate([read_features(Path(file)) for file in table.features]))


def race(name: str, make: Callable[[], list[Path]]) -> None:
    with project({}):
        baseline_s = plain("features", Config().encoder, *make()).wall_s
    (ours_s, table, ours), (exact_s, _, exact) = (encode(precision, make) for precision in ("auto", "float32"))
    compare(f"{name}, {len(ours)} s, {table.precision.iloc[0]}", baseline_s, ours_s)
    compare(f"    in float32; the lowest cosine to it is {(ours * exact).sum(1).min():.4f}", baseline_s, exact_s)


if __name__ == "__main__":
    youtube, vlogs = footage("youtube"), footage("vlogs")
    plain("features", Config().encoder)  # so that no timed run downloads the model, or reads it from a cold disk
    race("One short file", lambda: category(youtube[:1]))
    race("One file of ChangeIt's mean length", lambda: category([looped(youtube[-1], 276, Path("a.mp4").absolute())]))
    race("35 short files", lambda: category(vlogs[::2]))
