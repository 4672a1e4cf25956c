"""Time and memory of the default method on a category of ChangeIt's size, and how they grow, on simulated features.

python benchmarks/category.py [NUMBER_OF_VIDEOS …]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import save_file

from simulation import changeit_lengths, make_world, simulate
from timing import measure_process
from vidcause.changeit.options import MethodOptions, RelevanceOptions
from vidcause.config.changeit import Relevance
from vidcause.files import write_json
from vidcause.media.feature_files import features_writer

WIDTH = 768


def plant(count: int) -> int:
    rng = np.random.default_rng(0)
    world, lengths = make_world(rng, WIDTH), changeit_lengths(count, rng)
    for number, length in enumerate(lengths):
        labels = np.repeat([0, 1, 2, 3, 0], rng.multinomial(length, rng.dirichlet([2, 1, 3, 1, 2]))) * (number % 2)
        with features_writer(Path(f"features/{number}.parquet"), "float32") as append:
            append(simulate(world, labels, rng))
    ids = [str(number) for number in range(count)]
    table = pd.DataFrame({"video_id": ids, "key": ids, "features": [f"features/{name}.parquet" for name in ids]})
    table.assign(status="kept", held_out=False, video_features=None).to_parquet("videos.parquet")
    save_file(world.guides, "guides.safetensors")
    write_json(Path("model.json"), {"name": "simulated", "folder": ".", "revision": ""})
    return int(lengths.sum())


def main(counts: list[int]) -> None:
    inputs = ["--videos", "videos.parquet", "--guides", "guides.safetensors"]
    relevance = RelevanceOptions(relevance=Relevance(), allow_missing=False).model_dump_json()
    jobs = {
        "relevance": ["--options", relevance, "--out", "relevance.parquet"],
        "train": [
            *("--name", "guided", "--relevance", "relevance.parquet", "--models", "model.json"),
            *("--options", MethodOptions().model_dump_json(), "--out", "guided"),
        ],
    }
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            seconds = plant(count)
            for job, arguments in jobs.items():
                measure_process(
                    f"{job}: {count} videos, {seconds:,} s", "-m", f"vidcause.changeit.{job}", *inputs, *arguments
                )


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [80, 780])
