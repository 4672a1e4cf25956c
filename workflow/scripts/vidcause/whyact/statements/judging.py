"""How likely a candidate is to be what the speaker meant: a logistic regression on its form and a reader's opinion."""

import math
from typing import Any, NamedTuple

from vidcause.whyact.statements.spans import Pairing

CONTEXT_BEFORE, CONTEXT_AFTER = 3, 6  # tokens that the reader sees beside the pair
QUESTION_TOKENS = 7
WISHES = frozenset(["want", "love", "like", "need", "help", "good", "great", "keep", "make"])
# From `python benchmarks/statements.py fit`.
WEIGHTS = {
    "because": 0.59,
    "benefit": 0.42,
    "has_object": 0.37,
    "log_share": 0.58,
    "long_reason": -0.52,
    "margin": 0.28,
    "new_sentence": -0.14,
    "parser_agrees": 1.18,
    "refers_back": 0.34,
    "side_clause": -0.57,
    "side_verb": 0.17,
    "so": 0.33,
    "so_that": 0.65,
    "to": 0.45,
    "verbs_between": -0.15,
    "wish": 0.31,
}


class Query(NamedTuple):
    question: str  # "Why do I clean the shower?"
    before: str
    reason: str
    after: str


class Reading(NamedTuple):
    margin: float  # by which the reason beats "no answer"
    log_share: float  # the reason's, of all answers
    characters: float  # of the reason that the reader would quote


def query(doc: Any, candidate: Pairing) -> Query:
    doing, (first, stop) = candidate.doing, candidate.link.reason
    subject, negation = doc[candidate.clause.body : doing.first], "not" * (doing.negation is not None)
    who = subject.text if doing.is_chief and 0 < len(subject) <= 4 and subject[0].lower_ != "i" else "I"
    rest = doc[doing.verb.i + 1 : min(candidate.action[1], doing.verb.i + QUESTION_TOKENS)].text
    if doing.is_passive:
        parts = ["Why is", "it" if who == "I" else who, negation, doing.verb.text, rest]
    else:
        parts = ["Why do", who, negation, doing.lemma, rest]
    before = doc[max(0, min(candidate.clause.body, first) - CONTEXT_BEFORE) : first].text_with_ws
    after = doc[stop - 1].whitespace_ + doc[stop : max(candidate.action[1], stop) + CONTEXT_AFTER].text
    return Query(" ".join(filter(None, parts)) + "?", before, doc[first:stop].text, after)


def features(doc: Any, candidate: Pairing, opinion: Reading) -> dict[str, float]:
    doing, reason = candidate.doing, doc[slice(*candidate.link.reason)]
    between = doc[doing.verb.i + 1 : reason.start]
    return {
        candidate.link.pattern: 1,
        "margin": max(opinion.margin, -15) / 5,
        "log_share": max(opinion.log_share, -5) / 2,
        "verbs_between": min(3, sum(token.pos_ in ("VERB", "AUX") for token in between)),
        "side_clause": candidate.clause.kind != "main",
        "side_verb": not doing.is_chief,
        "has_object": any(child.dep_ == "dobj" for child in doing.verb.children),
        "parser_agrees": any(t.dep_ == "advcl" and doing.first <= t.head.i <= doing.verb.i for t in reason),
        "refers_back": reason.start < doing.verb.i and _refers_to(doc[slice(*candidate.action)], reason),
        "new_sentence": candidate.clause.after_stop and reason.start < doing.verb.i,
        "wish": any(token.lemma_ in WISHES for token in reason[:6]),
        "long_reason": len(reason) > 20,
    }


def _refers_to(action: Any, reason: Any) -> bool:
    """As "so I wash it" and "so I wash the mat" do to "the mat is dirty"."""
    nouns = {token.lemma_ for token in reason if token.pos_ == "NOUN"}
    return any(token.lemma_ in nouns or token.lower_ in ("it", "them", "this", "those", "these") for token in action)


def confidence(values: dict[str, float], weights: dict[str, float] = WEIGHTS) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in values.items())))
