"""Sentence embeddings (section 4.2.1)."""

from collections.abc import Sequence

import numpy as np
import torch

from vidcause.files import read_record
from vidcause.whyact.clip import Clip, Passage
from vidcause.whyact.networks.base import Network, Question


class Embedder(Network):
    stage = "sentence_embeddings"
    auto_class = "AutoModel"
    purpose = "a sentence encoder, such as sentence-transformers/all-mpnet-base-v2"

    @torch.inference_mode()
    def compute(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """A unit vector for each text, pooled as the model's publisher does it."""
        if self.module.config.is_encoder_decoder:
            raise self.unsuitable()
        first_token = read_record(self.model.folder / "1_Pooling/config.json").get("pooling_mode_cls_token")
        rows: dict[int, np.ndarray] = {}
        for batch in self.batches([self.count_tokens(question.text) for question in questions]):
            texts = [questions[index].text for index in batch]
            tokens = self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(self.device)
            with self.autocast():
                states = self.module(**tokens).last_hidden_state.float()
            pooled = states[:, 0] if first_token else (states * tokens["attention_mask"][..., None]).sum(1)
            rows |= dict(zip(batch, torch.nn.functional.normalize(pooled).cpu().numpy(), strict=True))
        return [rows[index] for index in range(len(questions))]

    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        return self.ask([Question(text) for text in texts])

    def compare(self, clips: Sequence[Clip], passages: Sequence[Passage]) -> list[np.ndarray]:
        """The cosine of each clip's passage with each of its reasons."""
        spoken = [self.fit(clip, passage) for clip, passage in zip(clips, passages, strict=True)]
        texts = sorted({*spoken, *(reason for clip in clips for reason in clip.reasons)})
        vectors = dict(zip(texts, self.embed(texts), strict=True))
        return [
            np.array([vectors[text] @ vectors[reason] for reason in clip.reasons])
            for clip, text in zip(clips, spoken, strict=True)
        ]
