"""`paper` against padded float32 batches: one step on 48 videos of ChangeIt's lengths, then whole processes."""

from functools import partial

import numpy as np
import torch

from inputs import CATEGORY, CHANGEIT, SIMULATED, simulated_category
from plain import training
from simulation import changeit_lengths
from timing import best_of, compare, plain, project, vidcause
from vidcause.changeit.methods.paper.settings import PaperSettings
from vidcause.changeit.methods.paper.trainer import Trainer, resident
from vidcause.device import fast_dtype, find_device

EPOCHS = 5


def step(width: int) -> None:
    """The baseline's time includes its copy to the device."""
    lengths = changeit_lengths(48, np.random.default_rng(0))
    videos = [torch.randn(length, width) for length in lengths]
    ours = [resident(video.numpy()) for video in videos], np.ones(48), [np.zeros((n, 3)) for n in lengths]
    steps = partial(training.Trainer(width).step, videos), partial(Trainer(width, PaperSettings(), 0).step, *ours)
    compare(f"A training step, {width} features, {find_device()}, {fast_dtype()}", *map(best_of, steps))


def whole(count: int) -> None:
    settings = {"paper": {"epochs": EPOCHS, "warmup_epochs": 1}, "training": {"seeds": 1}}
    with project({"encoder": SIMULATED, "changeit": CHANGEIT | settings}):
        simulated_category(count)
        vidcause("run", CATEGORY / "relevance.parquet")
        baseline = plain("training", CATEGORY / "videos.parquet", EPOCHS)
        ours = vidcause("run", CATEGORY / "paper/predictions.parquet")
        compare(f"Snakemake, {EPOCHS} epochs and the predictions, {count} videos", baseline.wall_s, ours.wall_s)


if __name__ == "__main__":
    step(4096)
    step(768)
    whole(48)
    whole(480)
