"""How each stage after the encoder grows with a category, through Snakemake, on simulated features.

python benchmarks/category.py [NUMBER_OF_VIDEOS …]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import vidcause as api
from inputs import CATEGORY, CHANGEIT, SIMULATED, simulated_category
from timing import best_of, compare, project, vidcause

STAGES = {
    "Listing, and checking the store": CATEGORY / "videos.parquet",
    "Relevance": CATEGORY / "relevance.parquet",
    "guided": CATEGORY / "guided/predictions.parquet",
    "paper, one epoch": CATEGORY / "paper/predictions.parquet",
    "Baselines and metrics": Path("results/changeit/metrics.json"),
}


def read_with_pandas(video_id: str) -> np.ndarray:
    table = pd.read_parquet(CATEGORY / "videos.parquet").set_index("video_id")
    return np.stack(pd.read_parquet(table.features[video_id]).embedding)


def measure(count: int) -> None:
    settings = {"paper": {"epochs": 1, "warmup_epochs": 0}, "training": {"seeds": 1}}
    with project({"encoder": SIMULATED, "changeit": CHANGEIT | settings}):
        print(f"{count:,} videos, {simulated_category(count):,} s")
        for stage, target in STAGES.items():
            print(f"    {stage:<60} {vidcause('run', target)}", flush=True)
        readers = partial(read_with_pandas, "7"), partial(api.load_features, "all", "7")
        compare("    vidcause.load_features() against pandas", *map(best_of, readers))


if __name__ == "__main__":
    for count in [int(word) for word in sys.argv[1:]] or [80, 800]:
        measure(count)
