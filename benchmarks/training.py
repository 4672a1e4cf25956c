"""A step of `paper` on 48 videos of ChangeIt's lengths, against a padded float32 step with its copy to the device."""

from functools import partial

import numpy as np
import torch
from torch import nn

from simulation import changeit_lengths
from timing import best_of, compare
from vidcause.changeit.decode import best_triple
from vidcause.changeit.methods.paper import Trainer
from vidcause.config.changeit import Paper
from vidcause.device import fast_dtype, find_device


def padded_step(heads: nn.ModuleList, optimiser: torch.optim.Optimizer, videos: list[torch.Tensor]) -> None:
    """Forward and backward over the whole padded batch. It shares our decoder, which flatters it."""
    batch = nn.utils.rnn.pad_sequence(videos, batch_first=True).to(find_device())
    states, action = heads[0](batch).log_softmax(-1), nn.functional.logsigmoid(heads[1](batch))
    scores = torch.cat([states[..., :1], action, states[..., 1:]], dim=-1)
    mask = torch.zeros(scores.shape)
    for row, video, found in zip(mask, videos, scores.detach().cpu().numpy(), strict=True):
        row[best_triple(found[: len(video)]), range(3)] = 1
    optimiser.zero_grad()
    loss = -(scores * mask.to(scores.device)).sum()
    loss.backward()
    optimiser.step()
    loss.item()


def main() -> None:
    lengths = changeit_lengths(48, np.random.default_rng(0))
    print(f"{find_device()}, {fast_dtype()}; mean length {lengths.mean():.0f} s, longest {lengths.max()} s")
    for width in (4096, 768):
        videos = [torch.randn(length, width) for length in lengths]
        heads = nn.ModuleList(nn.Sequential(nn.Linear(width, 512), nn.ReLU(), nn.Linear(512, n)) for n in (2, 1))
        baseline = partial(padded_step, heads.to(find_device()), torch.optim.SGD(heads.parameters(), 1e-4, 0.9), videos)
        resident = [video.to(find_device(), fast_dtype()) for video in videos]
        ours = partial(Trainer(width, Paper(), 0).step, resident, np.ones(48), [np.zeros((n, 3)) for n in lengths])
        compare(f"A training step, {width} features", best_of(baseline), best_of(ours))


if __name__ == "__main__":
    main()
