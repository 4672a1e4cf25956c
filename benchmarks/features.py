"""Video files to stored features, as whole processes: Snakemake against the usual script, in torch and on OpenVINO.

A run in float32 shows how close the default's features stay. `--short` takes one small input.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from shutil import copytree

import numpy as np
import pandas as pd

from inputs import CATEGORY, CHANGEIT, category, footage, looped
from timing import Run, compare, plain, project, test_data, vidcause
from vidcause.changeit.similarity import unit
from vidcause.config import Config
from vidcause.media.encoders.families import open_encoder
from vidcause.models import fetch_model
from vidcause.tables.features import read_features

TARGET = CATEGORY / "videos.parquet"
ENCODER = Config().encoder


def encode(precision: str, make: Callable[[], object]) -> tuple[Run, str, np.ndarray]:
    with project({"precision": precision, "changeit": CHANGEIT}):
        make()
        run, table = vidcause("run", TARGET), pd.read_parquet(TARGET).query("status == 'kept'")
        rows = np.concatenate([read_features(Path(file)) for file in table.features])
        return run, table.precision.iloc[0], unit(rows)


def race(name: str, make: Callable[[], list[Path]]) -> None:
    converted = Path.cwd()
    with project({}):
        copytree(converted, ".", dirs_exist_ok=True)
        files = make()
        usual, openvino = (plain(script, ENCODER, *files) for script in ("features", "features_openvino"))
    (ours, precision, rows), (exact, _, exact_rows) = (encode(wanted, make) for wanted in ("auto", "float32"))
    cosines = (rows * exact_rows).sum(1)
    compare(f"{name}, {len(rows)} s, {precision}", usual.wall_s, ours.wall_s)
    compare("    against OpenVINO", openvino.wall_s, ours.wall_s)
    for side, run in {"usual script": usual, "OpenVINO": openvino, "vidcause": ours, "in float32": exact}.items():
        print(f"    {side:<15}{run}")
    print(f"    cosine to float32: lowest {cosines.min():.4f}, median {np.median(cosines):.4f}")


if __name__ == "__main__":
    youtube, clips = footage("youtube"), sorted((test_data() / "whyact/with_video/videos").glob("*.mp4"))
    with project({}):
        # No timed run downloads or converts a model.
        plain("features_openvino", ENCODER)
        for precision in ("auto", "float32"):
            open_encoder(fetch_model(ENCODER), precision).embed(np.zeros((1, 224, 224, 3), np.uint8))
        if "--short" in sys.argv:
            race("Four of WhyAct's clips", lambda: category(clips[::26]))
        else:
            race("One short file", lambda: category(youtube[:1]))
            race("ChangeIt's mean length", lambda: category([looped(youtube[-1], 276, Path("a.mp4").absolute())]))
            race("21 of WhyAct's clips", lambda: category(clips[::5]))
