"""The method of "Look for the Change": sections 3.1 and 3.2, and appendix B."""

import math
from collections.abc import Iterator

import numpy as np

from vidcause.changeit.annotations import ACTION, END, INITIAL
from vidcause.changeit.methods.base import (
    ChangeMethod,
    Checkpoint,
    NotApplicable,
    Scores,
    TrainingSet,
    Weights,
    moments,
    require_videos,
    standardise,
)
from vidcause.changeit.methods.paper.settings import PaperSettings
from vidcause.changeit.similarity import EXEMPLARS, similarities


class Paper(ChangeMethod):
    about = "The paper's method"
    Settings = PaperSettings
    learns = wants_gpu = seeded = ignores_labels = True
    printed = (0.35, 0.68)

    @property
    def epochs(self) -> int:
        return int(self.settings.epochs)

    @property
    def reports_best_epoch(self) -> bool:
        return bool(self.settings.best_checkpoint)

    def fit(self, data: TrainingSet, seed: int) -> Iterator[Checkpoint]:
        from vidcause.changeit.methods.paper.heads import to_arrays  # torch takes seconds to import
        from vidcause.changeit.methods.paper.trainer import Trainer, resident

        require_videos(data)
        settings = self.settings
        if settings.exemplar_attention and EXEMPLARS[0] not in data.guides:
            raise NotApplicable("`exemplar_attention` needs exemplars")
        fixed = moments(data.videos) | {name: data.guides[name] for name in EXEMPLARS if settings.exemplar_attention}
        attention = [log_attention(fixed, video) for video in data.videos]
        copies = [[resident(standardise(video, fixed)) for video in videos] for videos in data.copies or [data.videos]]
        trainer = Trainer(len(fixed["mean"]), settings, seed)
        count = len(data.videos)
        steps = math.ceil(count / settings.batch_videos)
        for epoch in range(settings.epochs):
            order, losses = trainer.rng.permutation(count), np.zeros(2)
            for step, batch in enumerate(np.array_split(order, steps)):
                trainer.set_progress(epoch + (step + 0.5) / steps)
                videos = [copies[trainer.rng.integers(len(copies))][index] for index in batch]
                losses += trainer.step(videos, data.weights[batch], [attention[index] for index in batch])
            state, action = losses / max(data.weights.sum(), 1e-12)
            yield Checkpoint(lambda: fixed | to_arrays(trainer.tensors), {"state_loss": state, "action_loss": action})

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        import torch

        from vidcause.changeit.methods.paper.heads import to_tensors
        from vidcause.changeit.methods.paper.trainer import log_scores

        scores = log_scores(to_tensors(weights), torch.from_numpy(standardise(features, weights))).numpy()
        labels = np.where(scores[:, 1] > math.log(0.5), ACTION, np.where(scores[:, 0] > scores[:, 2], INITIAL, END))
        return Scores(scores + log_attention(weights, features), labels)


def log_attention(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Section 5.4's factor on the state scores, which is 1 unless the weights hold exemplars."""
    attention = np.zeros((len(features), 3), np.float32)
    if EXEMPLARS[0] in weights:
        attention[:, ::2] = np.log(np.maximum(similarities(features, weights, EXEMPLARS), 1e-6))
    return attention
