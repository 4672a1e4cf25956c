"""How likely a candidate is to be what the speaker meant: a logistic regression on its form and a reader's opinion."""

import math
from typing import Any, NamedTuple

from vidcause.whyact.statements.spans import Pairing

CONTEXT_BEFORE, CONTEXT_AFTER = 3, 6  # tokens that the reader sees beside the pair
QUESTION_TOKENS = 7
# From `python benchmarks/statements.py fit`.
WEIGHTS = {
    "bare_verb": -0.52,
    "because": 0.61,
    "because_margin": 0.35,
    "benefit": 0.33,
    "clear_end": 0.37,
    "common_aim": 0.71,
    "cut_short": -0.43,
    "for_someone": 0.43,
    "get": -0.98,
    "intent": 0.31,
    "log_share": 0.52,
    "long_reason": -1.32,
    "margin": 0.18,
    "means": 0.45,
    "other_subject": -0.8,
    "other_tense": -0.63,
    "parser_agrees": 0.59,
    "punctuated": 0.31,
    "refers_back": 0.29,
    "side_clause": -0.7,
    "so": -1.03,
    "so_clear_start": 0.79,
    "so_merit": 0.76,
    "so_quality": 0.51,
    "so_that": 1.09,
    "so_trouble": 1.2,
    "to": 1.01,
    "to_the_viewer": -1.17,
    "trouble": 0.51,
    "verbs_between": -0.22,
    "within_aim": -0.99,
    "within_reason": -0.86,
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


def confidence(values: dict[str, float], weights: dict[str, float] = WEIGHTS) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in values.items())))
