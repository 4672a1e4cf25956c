"""`vidcause find` over 100 hours of stored features, with the default encoder and a contact sheet.

The features are random, and every video's file is the same ten minutes of footage.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from inputs import footage, looped
from timing import project, vidcause
from vidcause.config import Config
from vidcause.corpus.features import Features
from vidcause.corpus.misread import PICTURES
from vidcause.corpus.video import Video
from vidcause.files import write_json
from vidcause.models import fetch_model
from vidcause.paths import MARKER
from vidcause.tables.features import features_writer
from vidcause.tables.parquet import write_table

VIDEOS, SECONDS, WIDTH = 600, 600, 768

if __name__ == "__main__":
    source, rng = footage("youtube")[1], np.random.default_rng(0)
    with project({}):
        file, features = looped(source, SECONDS, Path("long.mp4")), Features(fetch_model(Config().encoder))
        videos = [Video(f"v{number}", f"v{number}", f"v{number}.mp4") for number in range(VIDEOS)]
        PICTURES.check({})  # as a run does first, or these features would pass for those of release 0.1
        for video in videos:
            Path(video.path).hardlink_to(file)
            with features_writer(features.paths(video)[0], "float32") as append:
                append(rng.random((SECONDS, WIDTH), np.float32) - 0.5)
        write_table(Path("results/changeit/all/videos.parquet"), pd.DataFrame(videos))
        write_json(MARKER, {"demo": False})
        # A phrase that was never embedded before, on this machine either.
        for name in ("first", "second"):
            phrase = f"pouring {np.random.default_rng().integers(10**6)} drops of water"
            print(f"The {name} search of {VIDEOS * SECONDS // 3600} hours".ljust(34), vidcause("find", phrase))
