"""How likely T5 finds each candidate as the answer to a text (section 4.3)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from vidcause.whyact.networks.base import Network, Question
from vidcause.whyact.networks.prompts import BLANK_END


class Completer(Network):
    stage = "likelihoods"
    auto_class = "AutoModelForSeq2SeqLM"
    purpose = "a T5 model, such as google/flan-t5-base"

    @cached_property
    def module(self) -> Any:
        module = super().module
        if module.config.model_type not in ("t5", "mt5"):
            raise self.unsuitable()
        # T5's logits are large, and bfloat16 would round them by a tenth.
        module.lm_head.forward = torch.autocast(self.device.type, enabled=False)(module.lm_head.forward)
        return module

    def rounded_layers(self, module: Any) -> list[torch.nn.Linear]:
        return [layer for layer in super().rounded_layers(module) if layer is not module.get_output_embeddings()]

    def encoder_input(self, question: Question) -> torch.Tensor:
        return self.module.get_input_embeddings()(self._tensor(self.tokenizer(question.text)["input_ids"]))

    @torch.inference_mode()
    def compute(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """The log-probability of each candidate."""
        rows: dict[int, np.ndarray] = {}
        for batch in self.batches([len(self.encoder_input(question)) for question in questions]):
            found = self.log_likelihoods([questions[index] for index in batch])
            rows |= {index: row.cpu().numpy() for index, row in zip(batch, found, strict=True)}
        return [rows[index] for index in range(len(questions))]

    def log_likelihoods(self, questions: Sequence[Question]) -> list[torch.Tensor]:
        """One batch, with gradients.

        A text is encoded once. Its candidates stand end to end in one row of the decoder, each masked from the others,
        so the keys and values of cross-attention are computed once too. T5's positions are relative: this is exact.
        """
        texts = [self.encoder_input(question) for question in questions]
        inputs, targets, owners = self._pack(questions)
        visible = (owners[:, :, None] == owners[:, None, :]).tril()[:, None]
        with self.autocast():
            logits = self.module(
                inputs_embeds=pad_sequence(texts, batch_first=True),
                attention_mask=self._pad([[1] * len(text) for text in texts], 0),
                decoder_input_ids=inputs,
                decoder_attention_mask=torch.where(visible, 0.0, -1e9),
                use_cache=False,
            ).logits
        each = logits.gather(2, targets[..., None])[..., 0] - logits.logsumexp(2)
        return [
            (row * (owner == torch.arange(len(question.candidates), device=self.device)[:, None])).sum(1)
            for row, owner, question in zip(each, owners, questions, strict=True)
        ]

    def _pack(self, questions: Sequence[Question]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The decoder's inputs and targets, and the candidate that each position belongs to."""
        start = self.module.config.decoder_start_token_id
        inputs, targets, owners = [], [], []
        for question in questions:
            # A filled blank ends at its own mark, and any other answer at the end of the text.
            answers = [
                self.tokenizer(text, add_special_tokens=not text.endswith(BLANK_END))["input_ids"]
                for text in question.candidates
            ]
            inputs.append([token for ids in answers for token in [start, *ids[:-1]]])
            targets.append([token for ids in answers for token in ids])
            owners.append([number for number, ids in enumerate(answers) for _ in ids])
        return self._pad(inputs, 0), self._pad(targets, 0), self._pad(owners, -1)

    def _tensor(self, values: list[int]) -> torch.Tensor:
        return torch.tensor(values, device=self.device)

    def _pad(self, rows: list[list[int]], filler: int) -> torch.Tensor:
        return pad_sequence([self._tensor(row) for row in rows], batch_first=True, padding_value=filler)
