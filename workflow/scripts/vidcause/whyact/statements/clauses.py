"""Where clauses start, with or without punctuation.

On speech, a small parser finds a verb's subject well and joins clauses badly. So they are joined here, by the words
that open them.
"""

from dataclasses import dataclass
from typing import Any, Literal

from vidcause.whyact.statements.reading import Token, word_set

SUBORDINATORS = word_set(
    "because since if when whenever while before after until till as although though unless once where wherever"
)
EMBEDDERS = word_set("that which who whom what how why whether whatever whoever like than")
CONNECTIVES = word_set(
    "and but or so then also now plus sometimes usually okay ok well yeah yes oh anyway again otherwise therefore "
    "thus hence however hopefully maybe even especially typically normally often first next finally lastly instead"
)
PERSONS = word_set("i we he she they")
PRONOUNS = PERSONS | word_set("you it this that there these those")
# Verbs and adjectives that a clause completes with no "that": "I think it works".
REPORTING = word_set(
    "think know feel sure realize realise find hope say guess mean figure notice wish believe remember decide swear "
    "hear see seem suppose glad afraid worried promise bet assume ensure learn read"
)
DEGREES = word_set("much many well far long often early late fast hard")
FINITE = ("VBZ", "VBP", "VBD", "MD")
STOPS = word_set(". ! ? ... … ; :")


@dataclass(frozen=True)
class Clause:
    """A run of tokens up to the next clause's start."""

    first: int
    body: int  # after the opening words
    stop: int
    opener: tuple[str, ...]
    # `leading` is the "when I cook" of "when I cook I sing", and `trailing` that of "I sing when I cook".
    kind: Literal["main", "leading", "trailing", "embedded"]
    after_stop: bool

    @property
    def is_joined(self) -> bool:
        """Whether it starts afresh, as after "and" or "so"."""
        return not {"and", "but", "so", "or"}.isdisjoint(self.opener)


def find_clauses(doc: Any) -> list[Clause]:
    bodies = {_subject_start(token) for token in doc if _is_subject(token)}
    bodies |= {token.i for token in doc if _is_command(token)}
    # After these, a clause starts whether or not the parser found its subject.
    bodies |= {token.i + 1 for token in doc[:-1] if token.lower_ == "because" or _is_stop(token)} | {0}
    bodies |= {token.i + 1 for token in doc[:-1] if token.lower_ in ("so", "but") and not _is_degree(token)}
    starts: dict[int, int] = {}
    for body in sorted(bodies):
        first = body
        while first and _opens(doc[first - 1]):
            first -= 1
        starts[first] = body
    clauses: list[Clause] = []
    firsts = sorted(starts)
    for first, stop in zip(firsts, [*firsts[1:], len(doc)], strict=True):
        body = min(starts[first], stop)
        opener = tuple(token.lower_ for token in doc[first:body] if token.is_alpha)
        after_stop = not first or _is_stop(doc[first - 1])
        kind = _kind(doc, first, body, stop, opener, after_stop)
        clauses.append(Clause(first, body, stop, opener, kind, after_stop))
    return clauses if len(doc) else []


def _is_stop(token: Token) -> bool:
    return token.text in STOPS


def _is_degree(token: Token) -> bool:
    """The "so" of "so good" and "or so"."""
    word = token.nbor()
    if token.lower_ != "so":
        return False
    if token.doc[token.i - 1].lower_ in ("or", "do", "think", "hope") and word.pos_ != "PRON":
        return True
    return word.pos_ == "ADJ" or word.tag_ == "VBN" or word.lower_ in DEGREES or word.lower_.endswith("ly")


def _opens(token: Token) -> bool:
    word = token.lower_
    if word == "like":
        return token.pos_ != "VERB" and token.i > 0 and not _is_stop(token.nbor(-1))
    if word == "that":
        if token.doc[token.i + 1].lower_ in ("and", "but", "so", "because"):
            return False
        return token.dep_ not in ("dobj", "pobj") or _follows_noun(token) or token.doc[token.i - 1].lower_ == "so"
    if word in ("well", "first", "next", "again", "often", "now", "instead"):  # these end a clause as readily
        return (
            not token.i or token.nbor(-1).lower_ in ("and", "but", "so", "then", "because") or _is_stop(token.nbor(-1))
        )
    if word in ("before", "after", "since", "once", "though") and token.nbor().lower_ in (
        "and",
        "but",
        "so",
        "because",
    ):
        return False
    if word == "way":
        return token.i > 0 and token.nbor(-1).lower_ in ("that", "this") and token.dep_ != "pobj"
    if word == "so":
        return not _is_degree(token)
    if word == "this":
        return bool(token.nbor().lower_ == "way")
    return word in SUBORDINATORS or word in EMBEDDERS or word in CONNECTIVES or word in (",", "--", "—")


def _is_subject(token: Token) -> bool:
    if token.lower_ in PERSONS:
        return not (token.i and token.nbor(-1).lower_ == "and" and token.dep_ == "conj" and token.head.dep_ == "nsubj")
    following = token.doc[token.i + 1 : token.i + 2]
    if token.lower_ in PRONOUNS | {"which", "who", "what"} and following and following[0].tag_ in FINITE:
        return following[0].pos_ == "AUX" or following[0].tag_ == "VBZ" or token.dep_.startswith("nsubj")
    if token.dep_ not in ("nsubj", "nsubjpass", "expl", "csubj") or token.head.i < token.i:
        return False
    if (start := token.left_edge.i) and token.doc[start - 1].pos_ == "ADP" and not _opens(token.doc[start - 1]):
        return False
    verbs = [token.head, *(child for child in token.head.lefts if child.dep_.startswith("aux"))]
    apart = any(other.lower_ in PERSONS for other in token.doc[token.i + 1 : token.head.i])
    return any(verb.tag_ in FINITE for verb in verbs) and not apart


def _subject_start(token: Token) -> int:
    if token.lower_ in ("which", "who", "what") or (
        token.lower_ == "that" and _follows_noun(token) and token.tag_ == "WDT"
    ):
        return int(token.i + 1)
    return int(token.i if token.pos_ == "PRON" else max(token.left_edge.i, token.i - 5))


def _follows_noun(token: Token) -> bool:
    return token.i > 0 and (token.nbor(-1).pos_ in ("NOUN", "PROPN") or token.nbor(-1).tag_ == "NN")


def _is_command(token: Token) -> bool:
    """As in "please wash it" and "if it is dirty, wash it"."""
    if not token.i or token.tag_ not in ("VB", "VBP") or token.nbor(-1).lower_ not in ("please", ","):
        return False
    earlier = token.doc[max(0, token.i - 25) : token.i - 1]
    start = next((t.i + 1 for t in reversed(earlier) if _is_stop(t) or t.text == ","), earlier.start)
    leads = token.doc[start].lower_ in SUBORDINATORS | {"to"} and (not start or _is_stop(token.doc[start - 1]))
    return bool(leads or token.nbor(-1).lower_ == "please")


def _kind(doc: Any, first: int, body: int, stop: int, opener: tuple[str, ...], after_stop: bool) -> Any:
    joined = after_stop or not {"and", "but", "so", "then", "now", "or"}.isdisjoint(opener[:-1])
    if opener and opener[-1] in SUBORDINATORS:
        return "leading" if joined or "because" in opener[:-1] else "trailing"
    if opener and opener[-1] in EMBEDDERS and "so" not in opener:
        return "main" if after_stop or "because" in opener or (joined and opener[-1] != "that") else "embedded"
    if opener or after_stop:
        return "trailing" if "because" in opener else "main"
    before = doc[first - 1]
    if before.lemma_.lower() in REPORTING and (before.tag_ != "VB" or before.lower_ in ("know", "think", "say")):
        return "embedded"
    if before.lower_ in ("reason", "reasons") and doc[first - 2].lower_ not in ("that", "this", "some", "no"):
        return "embedded"
    if before.lower_ in ("thing", "something", "everything") and doc[body].lower_ in PERSONS:
        return "embedded"
    return "embedded" if _follows_noun(doc[first]) and _lacks_object(doc[body:stop]) else "main"


def _lacks_object(clause: Any) -> bool:
    """Whether it is the "I bought" of "the book I bought", and no new sentence."""
    verbs = [token for token in clause if token.pos_ == "VERB"]
    if not verbs or verbs[0].dep_ != "relcl" or clause[0].pos_ != "PRON" or clause[0].dep_ == "nsubjpass":
        return False
    following = clause.doc[verbs[0].i + 1 : clause.end]
    return not following or following[0].pos_ in ("ADP", "AUX")
