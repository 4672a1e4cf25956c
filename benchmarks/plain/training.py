"""The paper's training on padded float32 batches, then a prediction for each video. Arguments: VIDEOS_TABLE EPOCHS"""

import sys

import numpy as np
import pandas as pd
import torch
from torch import nn

from vidcause.changeit.ordering import best_triple  # sharing our decoder flatters the baseline

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Trainer:
    def __init__(self, width: int) -> None:
        heads = (nn.Sequential(nn.Linear(width, 512), nn.ReLU(), nn.Linear(512, outputs)) for outputs in (2, 1))
        self.heads = nn.ModuleList(heads).to(DEVICE)
        self.optimiser = torch.optim.SGD(self.heads.parameters(), 1e-4, 0.9)

    def score(self, rows: torch.Tensor) -> torch.Tensor:
        rows = rows.to(DEVICE)
        states, action = self.heads[0](rows).log_softmax(-1), nn.functional.logsigmoid(self.heads[1](rows))
        return torch.cat([states[..., :1], action, states[..., 1:]], dim=-1)

    def step(self, videos: list[torch.Tensor]) -> float:
        scores = self.score(nn.utils.rnn.pad_sequence(videos, batch_first=True))
        mask = torch.zeros(scores.shape)
        for row, video, found in zip(mask, videos, scores.detach().cpu().numpy(), strict=True):
            row[best_triple(found[: len(video)]), range(3)] = 1
        self.optimiser.zero_grad()
        loss = -(scores * mask.to(DEVICE)).sum()
        loss.backward()
        self.optimiser.step()
        return loss.item()


if __name__ == "__main__":
    files = pd.read_parquet(sys.argv[1]).features
    videos = [torch.from_numpy(np.stack(pd.read_parquet(file).embedding)).float() for file in files]
    trainer = Trainer(videos[0].shape[1])
    for _ in range(int(sys.argv[2])):
        for batch in torch.randperm(len(videos)).split(48):
            trainer.step([videos[index] for index in batch])
    with torch.no_grad():
        pd.DataFrame(best_triple(trainer.score(video).cpu().numpy()) for video in videos).to_csv("plain.csv")
