"""What a clause says is done: "clean" in "I like to try to clean it", and nothing in "I love it"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from vidcause.whyact.mining.tagging import base_form
from vidcause.whyact.statements.clauses import PERSONS, Clause
from vidcause.whyact.statements.reading import Token, word_set

# These hand on to the verb after them: "want to go", "keep going".
BEFORE_INFINITIVE = word_set(
    "want need have get go like love try decide start begin tend prefer choose plan hope mean continue happen manage "
    "seem remember forget learn hate ought wish intend be wait attempt refuse agree promise expect aim afford fail"
)
BEFORE_GERUND = word_set("like love enjoy start begin keep try prefer continue end finish recommend suggest go be")
STATES = word_set(
    "be have love like hate want need know think feel seem look sound mean believe hope guess enjoy prefer wish "
    "understand remember realize realise notice see hear happen become tend appreciate miss forget matter depend "
    "suppose figure find say mind care wonder agree obsess excite go come end lose own belong cost fall die "
    "consider imagine assume struggle deserve admire adore inspire decide shock surprise "
    "encounter motivate cause receive remain exist contain include require "
    "last live relate experience expect worry reach approve involve represent fail suffer deem "
    # Said to the viewer, these are manners.
    "thank subscribe"
)
PARTICLES = word_set("up down on off out in away back over around through together")
HAPPENINGS = ("grow up", "turn out", "work well", "work great", "work better", "work best")
DEGREES = word_set("so very too all pretty super quite")
NEGATIONS = word_set("not never rarely seldom hardly")


@dataclass(frozen=True)
class Doing:
    verb: Token
    first: int  # of the chain of verbs that leads to it
    negation: int | None
    is_chief: bool  # the clause's own verb, or joined to it
    is_infinitive: bool
    is_joined: bool  # by "and" to the verb before

    @property
    def lemma(self) -> str:
        return str(self.verb.lemma_.lower())

    @property
    def particle(self) -> str | None:
        words = (child.lower_ for child in self.verb.rights if child.dep_ == "prt" and child.i - self.verb.i < 7)
        return next((word for word in words if word in PARTICLES), None)

    @property
    def is_impersonal(self) -> bool:
        """Whether someone acts whom the subject does not name: "it gets cleaned", "it is nice to clean"."""
        chain = self.verb.doc[self.first : self.verb.i]
        advised = any(token.pos_ == "ADJ" and token.lemma_ not in ("hard", "difficult", "easy") for token in chain)
        return self.is_passive or (advised and chain[0].lemma_ == "be")

    @property
    def is_passive(self) -> bool:
        helpers = [token.lemma_ for token in self.verb.doc[self.first : self.verb.i] if _is_verb(token)]
        return bool(self.verb.tag_ == "VBN" and helpers[-1:] in (["be"], ["get"]))

    @property
    def _follows_noun(self) -> bool:
        """As in "a thing called yoga"."""
        return bool(self.first == self.verb.i > 0 and self.verb.nbor(-1).tag_ == "NN")

    @property
    def is_action(self) -> bool:
        following = self.verb.doc[self.verb.i + 1 : self.verb.i + 2]
        word, kind = (following[0].lower_, following[0].pos_) if following else ("", "")
        if self.is_passive and self.verb.doc[self.first - 1].lower_ in PERSONS | {"you"}:
            return False  # "I get asked" is done to the speaker
        chain = {token.lemma_ for token in self.verb.doc[self.first : self.verb.i]}
        if self.negation is not None and chain & {"can", "could", "able"}:
            return False  # "I cannot sleep" has a cause, and no reason
        if f"{self.lemma} {word}" in HAPPENINGS or (self.verb.lower_ in ("called", "named") and self._follows_noun):
            return False
        if self.lemma in ("go", "come", "look"):
            return word in {"to", "for", "at", "with", "into", "outside", "home", "inside"} | PARTICLES
        if self.lemma == "say":  # "I say that because …"
            return word in ("this", "that") and "because" in self.verb.doc[self.verb.i : self.verb.i + 4].text
        if self.lemma == "get":
            how = next((t for t in self.verb.doc[self.verb.i + 1 : self.verb.i + 4] if t.lower_ not in DEGREES), None)
            return how is None or (how.pos_ != "ADJ" and how.tag_ != "VBN") or how.dep_ == "amod"
        if self.lemma == "do":
            return kind not in ("", "SCONJ", "PUNCT", "CCONJ", "VERB") and word not in (
                "well",
                "like",
                "love",
                "not",
                "n't",
            )
        if self.first == self.verb.i and not base_form(self.lemma) and self.verb.tag_ != "VBD":
            return False  # a noun that the tagger took for a verb
        return self.verb.pos_ == "VERB" and self.verb.is_alpha and self.lemma not in STATES


def find_doings(doc: Any, clause: Clause) -> Iterator[Doing]:
    """Each chain of verbs in the clause, by its last verb."""
    index, last = clause.body, None
    while index < clause.stop:
        verb = doc[index]
        if not _is_verb(verb) or verb.dep_ in ("amod", "compound"):
            index += 1
            continue
        while following := _next_in_chain(verb, clause.stop):
            verb = following
        before = [t for t in doc[clause.body : index] if t.pos_ not in ("ADV", "INTJ") and t.norm_ != "not"]
        word = before[-1].lower_ if before else ""
        is_joined = last is not None and word in ("and", "or", "but", ",")
        if last and is_joined:
            is_chief, is_infinitive = last.is_chief, last.is_infinitive
        else:
            describes = doc[index].tag_ in ("VBG", "VBN") and before and before[-1].pos_ != "PRON"
            is_infinitive = word == "to"
            is_chief = not (last or describes or is_infinitive)
        negations = (t.i for t in doc[max(clause.body, index - 1) : verb.i] if t.norm_ in NEGATIONS)
        last = Doing(verb, index, next(negations, None), is_chief, is_infinitive, is_joined)
        yield last
        index = verb.i + 1


def _is_verb(token: Token) -> bool:
    return bool(token.tag_.startswith("VB") or token.tag_ == "MD")


def _next_in_chain(verb: Token, stop: int) -> Token | None:
    lemma = verb.lemma_.lower()
    between: list[Any] = []
    for token in verb.doc[verb.i + 1 : min(stop, verb.i + 7)]:
        if _is_verb(token) and token.dep_ != "amod":
            return token if _hands_on(verb, lemma, between, token) else None
        if token.pos_ not in ("ADV", "INTJ") or token.lower_ == "ahead":
            between += [] if token.norm_ in ("not", "n't", "like", "all") else [token]
    return None


def _hands_on(verb: Token, lemma: str, between: list[Token], following: Token) -> bool:
    words = " ".join(token.lower_ for token in between)
    if not words:
        return (
            verb.pos_ == "AUX" or (following.tag_ == "VBG" and lemma in BEFORE_GERUND) or lemma in ("go", "have", "do")
        )
    if words == "to":
        return lemma in BEFORE_INFINITIVE or verb.lower_ in ("used", "supposed", "excited")
    if lemma == "be":  # "am happy to go", "is nice to go"
        return [token.pos_ for token in between[:-1]] == ["ADJ"] and between[-1].lower_ == "to"
    return f"{lemma} {words}" in (
        *(
            "go ahead and",
            "go and",
            "try and",
            "come and",
            "make sure to",
            "make sure and",
            "end up",
            "let 's",
            "let us",
        ),
        *("start by", "begin by", "start off by", "start out by", "make time to", "make it a point to"),
    )
