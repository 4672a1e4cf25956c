"""Extracts the three frames of each video of a category."""

from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.stills import predicted_stills
from vidcause.corpus.video import Video
from vidcause.report.parts import stages
from vidcause.report.starts import picture_starts
from vidcause.report.stills import write_stills
from vidcause.report.videos import read_answers


def main(category: str, manifest: Path) -> None:
    videos, _, metrics = stages(category)
    for file in (videos, metrics, metrics.with_name("predictions.parquet")):
        trace.reads(file)  # they are inputs only if this config names the category
    wanted = predicted_stills(pd.read_parquet(videos), read_answers(metrics.parent))
    write_stills(manifest, wanted, starts=picture_starts([Video(name, key, path) for name, key, path, _ in wanted]))
