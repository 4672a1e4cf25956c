"""Quotes that stop before their point, and so give no reason."""

from typing import Any

from vidcause.whyact.statements.clauses import FINITE
from vidcause.whyact.statements.reading import word_set

EMPTY = word_set("to not do go get think know mean guess say feel like")
HEDGES = word_set("i think feel like know guess that")
LEADERS = word_set("if when whenever once while although unless")


def is_fragment(reason: Any) -> bool:
    """As "to do", "when it rains", "I think the mail" and "it does not have" are."""
    if all(token.lemma_.lower() in EMPTY or token.pos_ in ("PRON", "ADV", "AUX") for token in reason):
        return True
    last = reason[-1]
    if last.tag_ in ("WDT", "WRB", "WP") or (len(reason) <= 5 and last.lower_ in ("have", "has", "make")):
        return True
    point = next((token.i for token in reason if token.lower_ not in HEDGES), reason.start)
    rest, hedge = reason.doc[point : reason.end], reason.doc[reason.start : point].text.lower()
    clauses = sum(token.tag_ in FINITE and token.nbor(-1).lower_ not in ("and", "or") for token in rest[1:])
    if rest[0].lower_ in LEADERS:
        return bool(clauses < 2)
    if hedge.endswith("know") and len(rest) > 2 and not any(token.pos_ in ("VERB", "AUX") for token in rest):
        return True
    return hedge.endswith(("think", "feel like")) and not clauses and rest[0].tag_ not in ("VBG", *FINITE)
