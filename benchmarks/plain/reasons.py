"""Fusion's three models in float32, one (clip, reason) pair at a time. Arguments: a captioned VIDEO, or JSON files"""

import sys
from pathlib import Path

import torch
import transformers

from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import Clip
from vidcause.whyact.methods.fusion.method import Fusion
from vidcause.whyact.methods.fusion.signals import CHOICE_WORDS, ENTAILMENT_WORDS
from vidcause.whyact.networks.prompts import NO_ANSWER, hypotheses, multiple_choice

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Scorer:
    def __init__(self) -> None:
        kinds = (transformers.AutoModelForSeq2SeqLM, transformers.AutoModelForSequenceClassification)
        self.chooser, self.entailer, self.embedder = (
            (
                kind.from_pretrained(name, dtype=torch.float32).to(DEVICE),
                transformers.AutoTokenizer.from_pretrained(name),
            )
            for kind, name in zip((*kinds, transformers.AutoModel), Fusion().model_names, strict=True)
        )

    @torch.inference_mode()
    def complete(self, text: str, answer: str) -> float:
        model, tokenizer = self.chooser
        labels = tokenizer(answer, return_tensors="pt")["input_ids"].to(DEVICE)
        return -model(**tokenizer(text, return_tensors="pt").to(DEVICE), labels=labels).loss.item() * labels.numel()

    @torch.inference_mode()
    def entail(self, text: str, claim: str) -> float:
        model, tokenizer = self.entailer
        yes, no = model(**tokenizer(text, claim, return_tensors="pt").to(DEVICE)).logits[0]
        return (yes - no).item()

    @torch.inference_mode()
    def embed(self, text: str) -> torch.Tensor:
        model, tokenizer = self.embedder
        return model(**tokenizer(text, truncation=True, return_tensors="pt").to(DEVICE)).last_hidden_state.mean(1)

    def score(self, clip: Clip) -> list[list[float]]:
        question, spoken = multiple_choice(clip, clip.passage(CHOICE_WORDS)), self.embed(str(clip.passage()))
        return [
            [self.complete(question, answer) for answer in (*clip.reasons, NO_ANSWER)],
            [self.entail(str(clip.passage(ENTAILMENT_WORDS)), claim) for claim in hypotheses(clip)],
            [torch.cosine_similarity(spoken, self.embed(reason)).item() for reason in clip.reasons],
        ]


def spoken_clips(nlp, video: Path) -> list[Clip]:
    from plain.clips import ACTIONS, mine

    return [
        Clip(m.action, ACTIONS[m.action], m.sentence, m.verb_offset, m.sentence_before, m.sentence_after)
        for m in mine(nlp, video)
    ]


if __name__ == "__main__":
    paths, scorer = list(map(Path, sys.argv[1:])), Scorer()
    if paths[0].suffix == ".json":
        clips = [clip for path in paths for clip in read_annotations(path).clips]
    else:
        import spacy

        clips = spoken_clips(spacy.load("en_core_web_sm"), paths[0])
    print(*map(scorer.score, clips), sep="\n")
