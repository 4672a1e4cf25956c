"""What the parser finds and the patterns miss. Its tree of a whole sentence is sound only with punctuation."""

from collections.abc import Iterator

from vidcause.whyact.statements.doings import Doing
from vidcause.whyact.statements.purposes import ASIDE, completes
from vidcause.whyact.statements.reading import Token
from vidcause.whyact.statements.spans import Link, Pairing, Text

PATTERNS = {"because": "because", "so": "so_that", "to": "to"}


def by_the_parser(text: Text) -> Iterator[Pairing]:
    """A verb's adverbial clause that opens with "because", "so" or "to"."""
    if not text.is_punctuated:
        return
    chains = {
        index: (number, doing)
        for number, doings in enumerate(text.doings)
        for doing in doings
        for index in range(doing.first, doing.verb.i + 1)
    }
    for token in text.doc:
        if token.dep_ == "advcl" and token.i in chains and token.head.i in chains and (marker := _marker(token)):
            (number, host), (_, aim) = chains[token.head.i], chains[token.i]
            if host is not aim and host.is_action and _gives_reason(text, host, aim, marker):
                said = text.doc[marker.i : marker.i + 1 + (text.words(marker.i, marker.i + 2) == ["so", "that"])]
                reason = text.trimmed(marker.i if marker.lower_ == "to" else said.end, token.right_edge.i + 1)
                yield from text.candidate(number, host, Link(reason, said.text.lower(), PATTERNS[marker.lower_]))


def _marker(verb: Token) -> Token | None:
    return next((child for child in verb.lefts if child.dep_ in ("mark", "aux") and child.lower_ in PATTERNS), None)


def _gives_reason(text: Text, host: Doing, aim: Doing, marker: Token) -> bool:
    if marker.lower_ != "to":
        return bool(marker.lower_ == "because" or marker.i > host.verb.i)
    if ASIDE.match(" ".join(text.words(marker.i, marker.i + 5))):
        return False
    return bool(marker.i < host.verb.i or not completes(host, aim, marker.nbor(-1)))
