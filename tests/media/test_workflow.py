from pathlib import Path

import numpy as np
import pandas as pd

import vidcause
from support.recordings import COLOURS, HEIGHT, WIDTH, awkward_pictures, colours_of, number_of
from support.workflow import QUICK_ENCODER, snakemake
from vidcause.tables.features import read_features


def test_awkward_files_give_the_controls_features_and_frames(tmp_path):
    files = awkward_pictures(Path("videos"))
    Path("sheet.csv").write_text("category,videos,initial,action,end\nbars,videos,before,during,after\n")
    config = {"encoder": QUICK_ENCODER, "changeit": {"categories": "sheet.csv"}}
    snakemake(tmp_path, config, "results/changeit/bars/videos.parquet")
    videos = pd.read_parquet("results/changeit/bars/videos.parquet").set_index("video_id")
    assert videos.duration_s.round(2).to_dict() == {file.stem: 4 for file in files}
    control = read_features(Path(videos.features["control"])).astype(float)
    for file in files:
        features = read_features(Path(videos.features[file.stem])).astype(float)
        assert np.linalg.norm(features[:, None] - control, axis=2).argmin(1).tolist() == [0, 1, 2, 3], file
        change = vidcause.locate(file, initial="before", action="during", end="after", configfile="config.yaml")
        frame = change.action.frame
        assert number_of(frame) == 25 * change.action.time_s + 12 and frame.shape == (HEIGHT, WIDTH, 3), file
        assert np.abs(colours_of(frame) - COLOURS).max() < 30, file
