"""The fill-in-the-blank model of section 4.3: T5, fine-tuned in two stages, with or without video features."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from transformers import get_linear_schedule_with_warmup

from vidcause.files import atomic, digest
from vidcause.models import Model
from vidcause.progress import Progress, log
from vidcause.store.stages import Store
from vidcause.tables.features import read_features
from vidcause.whyact.clip import Clip, Labelled, Passage
from vidcause.whyact.methods.fill_blank.settings import FineTuning
from vidcause.whyact.networks.base import Question
from vidcause.whyact.networks.likelihood import Completer
from vidcause.whyact.networks.prompts import BLANK, filling, with_blank

MAX_BLANK_WORDS = 8  # speech without punctuation does not show where a reason ends


def blanked_reasons(clip: Clip, window_words: int | None) -> Iterator[tuple[Passage, str]]:
    """The transcript with what follows each "because" taken out, and those words."""
    words = str(clip.passage()).split()
    reach = window_words or len(words)
    for index, word in enumerate(words[:-1]):
        if word.lower().rstrip(",") == "because":
            following = " ".join(words[index + 1 : index + 1 + MAX_BLANK_WORDS])
            if reason := re.split(r"[.,;!?](?:\s|$)", following)[0]:
                before, after = words[max(0, index - reach) : index], words[index + 1 + len(reason.split()) :][:reach]
                yield Passage(" ".join(before), f"because {BLANK}", " ".join(after)), reason


class BlankFiller(Completer):
    """It trains only when the store lacks both an answer and the weights."""

    def __init__(
        self,
        model: Model,
        precision: str,
        settings: FineTuning,
        unlabelled: Sequence[Clip],
        dev: Labelled,
        features: Mapping[str, str] | None = None,
    ) -> None:
        """`features` has the file of each clip's video features, by clip id."""
        super().__init__(model, precision)
        self.settings, self.features = settings, features or {}
        spoken = [
            self._question(clip, passage, [reason])
            for clip in unlabelled
            for passage, reason in blanked_reasons(clip, settings.window_words)
        ]
        labelled = [
            self.question(clip, [clip.reasons[index] for index in np.flatnonzero(answer[:-1])])
            for clip, answer in zip(dev.clips, dev.answers, strict=True)
            if answer[:-1].any()
        ]
        self.stages = [(sorted(set(spoken)), settings.unlabelled_epochs), (labelled, settings.dev_epochs)]
        recipe = {"base": model.revision, **self.recipe, **settings.model_dump(exclude={"model"})}
        self.weights = Store("fill_blank", **recipe).path(digest(self.stages), ".safetensors")
        self.model = model.model_copy(update={"revision": digest(self.weights)})

    def question(self, clip: Clip, reasons: Sequence[str]) -> Question:
        return self._question(clip, with_blank(clip.passage(self.settings.window_words)), reasons)

    def _question(self, clip: Clip, passage: Passage, reasons: Sequence[str]) -> Question:
        return Question(self.fit(clip, passage), tuple(map(filling, reasons)), self.features.get(clip.clip_id, ""))

    def encoder_input(self, question: Question) -> torch.Tensor:
        """The video's seconds pass one linear layer and follow the text."""
        text = super().encoder_input(question)
        if not question.features:
            return text
        seconds = torch.tensor(read_features(Path(question.features)), dtype=torch.float32, device=self.device)
        return torch.cat([text, self.module.video_projection(seconds)])

    @cached_property
    @torch.inference_mode(False)  # the first use is inside `compute`
    def module(self) -> Any:
        module = super().module
        torch.manual_seed(0)
        if self.features:
            width = read_features(Path(next(iter(self.features.values())))).shape[1]
            module.video_projection = torch.nn.Linear(width, module.config.d_model, device=self.device)
        try:
            load_model(module, self.weights)
        except (FileNotFoundError, SafetensorError):
            for examples, epochs in self.stages:
                self._train(examples, epochs)
            with atomic(self.weights) as partial:
                save_model(module, str(partial))
        return module

    def rounded_layers(self, module: Any) -> list[torch.nn.Linear]:
        return []  # a step of training is smaller than bfloat16's

    def _train(self, examples: Sequence[Question], epochs: int) -> None:
        """Each visit to an example takes one of its right answers."""
        log.info("Fine-tuning %s on %d examples for %d epochs", self.model.name, len(examples), epochs)
        size, rng = self.settings.batch_size, np.random.default_rng(0)
        steps = epochs * math.ceil(len(examples) / size)
        optimizer = torch.optim.AdamW(self.module.parameters(), self.settings.learning_rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
        progress = Progress("Fine-tuning", steps, "step")
        self.module.train()
        for _ in range(epochs):
            shuffled = [examples[index] for index in rng.permutation(len(examples))]
            drawn = [q._replace(candidates=(q.candidates[rng.integers(len(q.candidates))],)) for q in shuffled]
            for start in range(0, len(drawn), size):
                self._add_gradients(drawn[start : start + size])
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                progress.advance()
        self.module.eval()

    def _add_gradients(self, step: Sequence[Question]) -> None:
        """In parts of like length, so that memory does not grow with the batch size."""
        for part in self.batches([len(self.encoder_input(question)) for question in step]):
            (-torch.cat(self.log_likelihoods([step[index] for index in part])).sum() / len(step)).backward()
