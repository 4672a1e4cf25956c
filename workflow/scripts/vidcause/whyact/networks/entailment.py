"""Natural language inference (section 4.2.2)."""

from collections.abc import Sequence

import numpy as np
import torch

from vidcause.whyact.clip import Clip, Passage
from vidcause.whyact.networks.base import Network, Question
from vidcause.whyact.networks.prompts import hypotheses


class Entailer(Network):
    stage = "entailment"
    auto_class = "AutoModelForSequenceClassification"
    purpose = "an entailment model, such as facebook/bart-large-mnli"

    def classes(self) -> tuple[int, int]:
        """The outputs for entailment and for its opposite, whose order differs between models."""
        names = {name.lower(): int(index) for index, name in self.module.config.id2label.items()}
        opposite = names.get("contradiction", names.get("not_entailment"))
        if "entailment" not in names or opposite is None:
            raise self.unsuitable()
        return names["entailment"], opposite

    @torch.inference_mode()
    def compute(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """The log-odds that the text entails each candidate rather than contradicts it."""
        yes, no = self.classes()
        # BART reads its verdict at the last end-of-text token and wants equally many in each row.
        pairs = [
            self.tokenizer(text, candidate, split_special_tokens=True)
            for text, candidates, _ in questions
            for candidate in candidates
        ]
        odds = np.empty(len(pairs))
        for batch in self.batches([len(pair["input_ids"]) for pair in pairs]):
            tokens = self.tokenizer.pad([pairs[index] for index in batch], return_tensors="pt").to(self.device)
            with self.autocast():
                logits = self.module(**tokens).logits.float()
            odds[batch] = (logits[:, yes] - logits[:, no]).cpu().numpy()
        return np.split(odds, np.cumsum([len(question.candidates) for question in questions])[:-1])

    def judge(self, clips: Sequence[Clip], passages: Sequence[Passage]) -> list[np.ndarray]:
        """The log-odds that each clip's passage gives each of its reasons."""
        questions = []
        for clip, passage in zip(clips, passages, strict=True):
            claims = hypotheses(clip)
            questions.append(Question(self.fit(clip, passage, spare=max(map(self.count_tokens, claims))), claims))
        return self.ask(questions)
