"""What three pretrained models say about each reason. No label is used."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from vidcause.models import Model
from vidcause.whyact.clip import Clip, Signals
from vidcause.whyact.networks.base import Question
from vidcause.whyact.networks.entailment import Entailer
from vidcause.whyact.networks.likelihood import Completer
from vidcause.whyact.networks.prompts import NO_ANSWER, multiple_choice
from vidcause.whyact.networks.similarity import Embedder

# Words on each side of the verb. Entailment reads its text once for every reason, so it gets the least.
CHOICE_WORDS, ENTAILMENT_WORDS = 60, 15


def measure_signals(clips: Sequence[Clip], models: Sequence[Model], precision: str = "auto") -> list[Signals]:
    """`choice` is the log-likelihood of a reason as the answer, and `no_answer` that of the clip's giving none."""
    choice_model, entailment_model, sentence_model = models
    choices = _choices(Completer(choice_model, precision), clips)
    entailments = Entailer(entailment_model, precision).judge(clips, [c.passage(ENTAILMENT_WORDS) for c in clips])
    similarities = Embedder(sentence_model, precision).compare(clips, [clip.passage() for clip in clips])
    return [
        {
            "choice": choice[:-1],
            "entailment": entailment,
            "similarity": similarity,
            "no_answer": np.full_like(similarity, choice[-1]),
        }
        for choice, entailment, similarity in zip(choices, entailments, similarities, strict=True)
    ]


def _choices(network: Completer, clips: Sequence[Clip]) -> list[np.ndarray]:
    texts = [network.fit(clip, clip.passage(CHOICE_WORDS), partial(multiple_choice, clip)) for clip in clips]
    return network.ask([Question(text, (*clip.reasons, NO_ANSWER)) for text, clip in zip(texts, clips, strict=True)])
