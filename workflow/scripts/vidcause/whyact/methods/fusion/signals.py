"""What three pretrained models say about each reason. No label is used."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from vidcause.models import Model
from vidcause.whyact.clip import Clip, Passage, Signals
from vidcause.whyact.methods.fusion.quotes import stated_reasons
from vidcause.whyact.networks.base import Question
from vidcause.whyact.networks.entailment import Entailer
from vidcause.whyact.networks.likelihood import Completer
from vidcause.whyact.networks.prompts import NO_ANSWER, multiple_choice
from vidcause.whyact.networks.similarity import Embedder

# Words on each side of the verb. Entailment reads its text once for every reason, so it gets the least.
CHOICE_WORDS, ENTAILMENT_WORDS = 60, 15


def measure_signals(clips: Sequence[Clip], models: Sequence[Model], precision: str = "auto") -> list[Signals]:
    """`choice` is the log-likelihood of a reason as the answer, and `no_answer` that of the clip's giving none.

    Where `is_stated`, the `quote_` signals are of the speaker's own reason in place of the transcript.
    """
    choice_model, entailment_model, sentence_model = models
    choices = _choices(Completer(choice_model, precision), clips)
    entailer, embedder = Entailer(entailment_model, precision), Embedder(sentence_model, precision)
    entailments = entailer.judge(clips, [clip.passage(ENTAILMENT_WORDS) for clip in clips])
    similarities = embedder.compare(clips, [clip.passage() for clip in clips])
    found = zip(choices, entailments, similarities, _quoted(entailer, embedder, clips), strict=True)
    return [
        {
            "choice": choice[:-1],
            "entailment": entailment,
            "similarity": similarity,
            "no_answer": np.full_like(similarity, choice[-1]),
            **quoted,
        }
        for choice, entailment, similarity, quoted in found
    ]


def _quoted(entailer: Entailer, embedder: Embedder, clips: Sequence[Clip]) -> list[Signals]:
    """Of several stated reasons, each listed one takes its best match."""
    quotes = {clip: stated_reasons(clip) for clip in clips}
    stated = [(clip, quote) for clip, own in quotes.items() for quote in own]
    owners = [clip for clip, _ in stated]
    rows = {
        "quote_entailment": entailer.judge(owners, [Passage("", "because", quote) for _, quote in stated]),
        "quote_similarity": embedder.compare(owners, [Passage("", "", quote) for _, quote in stated]),
    }
    by_quote = {name: dict(zip(stated, values, strict=True)) for name, values in rows.items()}

    def signals(clip: Clip) -> Signals:
        nothing = np.zeros(len(clip.reasons))
        best = {name: np.max([row[clip, q] for q in quotes[clip]] or [nothing], 0) for name, row in by_quote.items()}
        return best | {"is_stated": nothing + bool(quotes[clip])}

    return list(map(signals, clips))


def _choices(network: Completer, clips: Sequence[Clip]) -> list[np.ndarray]:
    texts = [network.fit(clip, clip.passage(CHOICE_WORDS), partial(multiple_choice, clip)) for clip in clips]
    return network.ask([Question(text, (*clip.reasons, NO_ANSWER)) for text, clip in zip(texts, clips, strict=True)])
