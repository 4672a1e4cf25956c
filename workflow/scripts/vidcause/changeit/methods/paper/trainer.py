"""One step of the paper's training (section 3.2 and appendix B)."""

import math

import numpy as np
import torch
from torch.nn import functional

from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL
from vidcause.changeit.methods.paper.heads import Tensors, apply_head, new_head
from vidcause.changeit.methods.paper.settings import PaperSettings
from vidcause.changeit.ordering import best_triple
from vidcause.device import fast_dtype, find_device

MAX_GRADIENT_NORM = 2000
CPU_ROWS = 2048  # scored at a time, which keeps the hidden layer in the cache


class Trainer:
    def __init__(self, width: int, settings: PaperSettings, seed: int) -> None:
        self.settings, self.rng = settings, np.random.default_rng(seed)
        generator, hidden = torch.Generator().manual_seed(seed), settings.hidden_units
        heads = new_head("state", width, hidden, 2, generator) | new_head("action", width, hidden, 1, generator)
        self.tensors = {name: tensor.to(find_device()).requires_grad_() for name, tensor in heads.items()}
        self.optimiser = torch.optim.SGD(
            self.tensors.values(), settings.learning_rate, settings.momentum, weight_decay=settings.weight_decay
        )

    def set_progress(self, epoch: float) -> None:
        warmup, last = self.settings.warmup_epochs, self.settings.epochs
        share = epoch / warmup if epoch < warmup else (1 + math.cos(math.pi * (epoch - warmup) / (last - warmup))) / 2
        self.optimiser.param_groups[0]["lr"] = self.settings.learning_rate * share

    def step(self, videos: list[torch.Tensor], weights: np.ndarray, attention: list[np.ndarray]) -> list[float]:
        """Label every video without gradients (equation 9), then learn from the few labelled rows alone."""
        packed, starts = torch.cat(videos), np.cumsum([0, *map(len, videos)])
        with torch.no_grad():
            chunks = packed.split(len(packed) if packed.is_cuda else CPU_ROWS)
            scores = torch.cat([log_scores(self.tensors, _widened(chunk)) for chunk in chunks]).cpu().numpy()
        labelled: tuple[list[tuple[int, int, float]], ...] = ([], [])
        for start, video, weight, bias in zip(starts, np.split(scores, starts[1:-1]), weights, attention, strict=False):
            for rows, labels in zip(labelled, self.label(best_triple(video + bias), len(video)), strict=True):
                rows += [(start + second, label, weight) for second, label in labels.items()]

        state_loss, action_loss = self.losses(packed, *labelled)
        self.optimiser.zero_grad()
        (state_loss + self.settings.action_loss_weight * action_loss).backward()  # equation 3
        torch.nn.utils.clip_grad_norm_(self.tensors.values(), MAX_GRADIENT_NORM)
        self.optimiser.step()
        return [state_loss.item(), action_loss.item()]

    def label(self, seconds: tuple[int, int, int], length: int) -> tuple[dict[int, int], dict[int, int]]:
        """Equations 5 and 6: each classifier's labels by second. Where sets overlap, the one written last wins."""
        radius, distance = self.settings.positive_radius, self.settings.action_negative_distance
        initial, action, end = (range(max(0, at - radius), min(length, at + radius + 1)) for at in seconds)
        if distance == "random":
            negatives = self.rng.integers(length, size=2 * len(action)).tolist()
        else:  # one that falls outside the video becomes its first or last second (section 5.3)
            negatives = [min(max(at + shift, 0), length - 1) for at in action for shift in (-distance, distance)]
        states = dict.fromkeys(initial, INITIAL) | dict.fromkeys(end, END)
        return states, dict.fromkeys(negatives, BACKGROUND) | dict.fromkeys(action, ACTION)

    def losses(
        self, packed: torch.Tensor, states: list[tuple[int, int, float]], actions: list[tuple[int, int, float]]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Equation 4, summed over (row, label, video's weight)."""

        def columns(rows: list[tuple[int, int, float]], head: str) -> tuple[torch.Tensor, ...]:
            index, label, weight = torch.from_numpy(np.array(rows)).to(packed.device).T
            return apply_head(head, self.tensors, _widened(packed[index.long()])), label, weight.float()

        logits, label, weight = columns(states, "state")
        state_loss = weight @ functional.cross_entropy(logits, (label == END).long(), reduction="none")
        logits, label, weight = columns(actions, "action")
        positive = self.settings.action_positive_weight * functional.logsigmoid(logits[:, 0])
        return state_loss, -weight @ torch.where(label == ACTION, positive, functional.logsigmoid(-logits[:, 0]))


def resident(features: np.ndarray) -> torch.Tensor:
    """On the device, so that a step copies nothing to it but row numbers, and in two bytes, as in the store."""
    dtype = torch.bfloat16 if fast_dtype() == torch.bfloat16 else torch.float16
    return torch.from_numpy(features).to(find_device(), dtype)


def _widened(rows: torch.Tensor) -> torch.Tensor:
    """float16 is only for keeping: processors multiply it slowly."""
    return rows.float() if rows.dtype == torch.float16 else rows


def log_scores(tensors: Tensors, rows: torch.Tensor) -> torch.Tensor:
    """The logarithms of h₁, g and h₂."""
    states = apply_head("state", tensors, rows).log_softmax(1)
    return torch.cat([states[:, :1], functional.logsigmoid(apply_head("action", tensors, rows)), states[:, 1:]], dim=1)
