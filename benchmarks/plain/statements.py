"""Plain ways to find stated reasons. Each gives pairs: the index of the verb's word, and the reason."""

from bisect import bisect_right
from itertools import accumulate

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from vidcause.whyact.mining.tagging import english, find_verbs
from vidcause.whyact.statements.clauses import find_clauses

Pair = tuple[int, str]


def parse(texts: list[str]):
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    return english(parser=True)(" ".join(texts)), lambda token: bisect_right(starts, token.idx) - 1


def dependency_rule(texts: list[str]) -> list[Pair]:
    """A verb's adverbial clause that opens with "because", "since", "so" or "to"."""
    doc, word_of = parse(texts)
    return [
        (word_of(token.head), doc[token.left_edge.i : token.right_edge.i + 1].text)
        for token in doc
        if token.dep_ == "advcl" and token.head.pos_ == "VERB"
        if any(c.dep_ in ("mark", "aux") and c.lower_ in ("because", "since", "so", "to") for c in token.lefts)
    ]


def with_full_stops(texts: list[str]) -> list[str]:
    """A full stop before each clause that stands by itself."""
    (doc, word_of), texts = parse(texts), list(texts)
    previous = "main"
    for clause in find_clauses(doc)[1:]:
        index = word_of(doc[clause.first])
        if clause.kind in ("main", "leading") and "so" not in clause.opener and index and texts[index - 1].isalnum():
            texts[index - 1] += "," if previous == "leading" else "."
        previous = clause.kind
    return texts


class Questioner:
    """Asks "Why do I clean?" of the 30 words each side of a verb, and takes an answer that beats "no answer"."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForQuestionAnswering.from_pretrained(name).eval()

    @torch.inference_mode()
    def __call__(self, texts: list[str], among: list[int] | None = None) -> list[Pair]:
        pairs = []
        for position, _, verb in find_verbs(texts, None, among):
            context = " ".join(texts[max(0, position - 30) : position + 31])
            tokens = self.tokenizer(f"Why do I {verb}?", context, return_tensors="pt")
            output = self.model(**tokens)
            scores = output.start_logits[0, :, None] + output.end_logits[0, None, :]
            inside = torch.tensor([part == 1 for part in tokens.sequence_ids()])
            allowed = (inside[:, None] & inside[None, :]).triu().tril(30)
            start, end = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(inside))
            if scores[start, end] > scores[0, 0]:
                pairs.append((position, context[tokens.token_to_chars(start).start : tokens.token_to_chars(end).end]))
        return pairs
