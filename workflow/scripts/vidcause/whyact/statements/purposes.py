"""Purposes: "I use boxes to add more space". Most infinitives only complete a word before them, and give none."""

import re
from collections.abc import Iterator

from vidcause.whyact.mining.tagging import base_form
from vidcause.whyact.statements.clauses import CONNECTIVES, STOPS, SUBORDINATORS
from vidcause.whyact.statements.doings import BEFORE_INFINITIVE, Doing
from vidcause.whyact.statements.reading import Token, word_set
from vidcause.whyact.statements.spans import PEOPLE, THINGS, Link, Pairing, Text

# "to" after these completes them: "ask him to go", "a way to go".
TAKES_OBJECT_AND_INFINITIVE = word_set(
    "ask tell allow help force encourage teach expect cause require enable invite urge remind inspire lead convince "
    "motivate challenge train permit advise want need like love prefer push prompt draw beg condition seem look appear "
    "trust pressure compel entitle authorize empower direct instruct persuade wait introduce influence"
)
TAKES_INFINITIVE = word_set(
    "way chance ability need place something anything nothing opportunity reason enough how what where when whether "
    "able ready easy hard tendency right authority power decision effort plan attempt desire goal choice option idea "
    "willingness responsibility permission courage motivation excited happy glad promise commitment skill "
    "confidence role pressure urge excuse incentive obligation duty failure proposal request agreement intention "
    "capacity freedom resolution mission habit reminder part not"
)
TAKES_TO = word_set("listen talk speak switch stick add say respond")
STRIVING = word_set("work move call serve push fight struggle strive seek head")  # "work to fix it" is one deed
# With these, "to" before a word that could be a noun tells where: "add it to water".
MOVING = word_set("add give go come bring move transfer switch head return turn set connect")
SURE_VERBS = word_set("get make buy do eat drink keep add give help prevent avoid save have pick grab see find")
DURATIONS = word_set("time minute hour day week month year while long forever")
LEAD_INS = ("in order", "so as", "in an effort", "in an attempt", "as a way", "as a means")
SEEKING = word_set("look search go pay shop aim strive work")
GOODS = word_set(
    "exercise fun safety health protection comfort convenience warmth flavor flavour taste energy relaxation hydration "
    "moisture decoration storage support stability privacy inspiration motivation digestion sweetness texture shine "
    "volume crunch protein entertainment pleasure reasons purposes sake"
)
ASIDE = re.compile(
    r"to (be (\w+ )?(honest|fair|clear|frank)|say the least|tell the truth|begin with|start with|sum up|name a few)"
)


def purpose(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I use boxes to add more space", "… for storing toys" and "To add more space I use boxes"."""
    clause, doings = text.clauses[number], text.doings[number]
    for position, aim in enumerate(doings):
        at = aim.first - 1
        while at > clause.body and (text.doc[at].pos_ in ("ADV", "INTJ") or text.doc[at].norm_ == "not"):
            at -= 1
        word = "".join(text.words(at, at + 1))
        if (word, text.doc[aim.first].tag_) not in (("to", "VB"), ("for", "VBG")):
            continue
        if ASIDE.match(" ".join(text.words(at, at + 5))):
            continue
        lead_in = next((words for words in map(str.split, LEAD_INS) if text.words(at - len(words), at) == words), [])
        link = Link(text.reason_from(number, at), " ".join([*lead_in, word]), "to")
        start = at - len(lead_in)
        opens = not start or text.doc[start - 1].lower_ in STOPS | {"so", "but", "then", "now"}
        opens = opens and text.words(start - 2, start) != ["right", "now"]
        if opens or (text.doc[start - 1].lower_ == "and" and not any(d.is_infinitive for d in doings[:position])):
            if word == "to" and number + 1 < len(text.clauses) and not text.clauses[number + 1].opener:
                yield from text.looking_on(number + 1, link)
        elif (host := _host(text, doings[:position])) and host.is_action:
            if word == "for" and host.lemma not in ("use", "buy", "get", "keep", "bring", "pack", "save"):
                continue
            # "I don't use soap to wash it" does not say why I don't.
            if _is_agentless(text, number, host) or (host.negation is not None and not lead_in):
                continue
            if lead_in or not completes(host, aim, text.doc[at - 1]):
                yield from text.with_partner(number, host, link)


def _is_agentless(text: Text, number: int, host: Doing) -> bool:
    """A thing has no aims: in "it makes a difference to tidy up", the infinitive is the true subject."""
    subject = text.words(text.clauses[number].body, host.first)
    return host.is_chief and subject[:1] in (["it"], ["that"]) and len(subject) < 3 and not host.is_impersonal


def _host(text: Text, before: list[Doing]) -> Doing | None:
    """The verb that a purpose follows, passing over the "soothing" of "make a skin soothing mask to …"."""
    if len(before) > 1 and before[-1].verb.tag_ in ("VBG", "VBN"):
        describes = text.doc[before[-1].first - 1].pos_ in ("NOUN", "PROPN", "DET")
        return before[-1 - describes]
    return before[-1] if before else None


def completes(host: Doing, aim: Doing, before: Token) -> bool:
    """Whether the words up to `before` call for an infinitive, which is then no purpose."""
    between = [token for token in before.doc[host.verb.i + 1 : before.i + 1] if not token.is_punct]
    words = [token.lemma_.lower() for token in between]
    if host.lemma in TAKES_OBJECT_AND_INFINITIVE and not (host.lemma == "look" and words[:1] == ["at"]):
        return True
    if not between and host.lemma in BEFORE_INFINITIVE | STRIVING | TAKES_TO:
        return True
    if "enough" in words or "too" in words[:-1] or words[:2] == ["it", "upon"] or _is_destination(host, aim, words):
        return True
    if host.lemma in ("get", "put", "go", "drive", "call") and between:
        causes = host.lemma != "put" and (words[-1] in PEOPLE or between[-1].pos_ in ("PRON", "PROPN"))
        if causes or aim.lemma == "sleep":
            return True
    if host.lemma in ("take", "make", "spend", "give", "find") and not DURATIONS.isdisjoint(words[-2:]):
        return True
    if host.lemma == "give" and words[-1:] in (["space"], ["room"]):
        return True
    if (host.lemma, words) == ("turn", ["out"]) or (host.lemma == "make" and words[:1] == ["it"]):
        return True
    if before.tag_ in ("PRP$", "DT") and before.lower_ not in THINGS:  # "my to do list"
        return True
    if not {"promise", "commitment"}.isdisjoint(words[-4:]) or words[-2:] == ["a", "point"]:
        return True
    if "for" in words[1:] and words[len(words) - 2 - words[::-1].index("for")] in TAKES_INFINITIVE:
        return True  # "the need for them to go"
    joins = before.lower_ in (CONNECTIVES - {"first", "now"}) | SUBORDINATORS | {"than"}
    return joins or before.lemma_.lower() in TAKES_INFINITIVE or before.lower_ in ("best", "thing")


def _is_destination(host: Doing, aim: Doing, between: list[str]) -> bool:
    """Whether the tagger took a noun for a verb: "go from top to bottom", "bring it to room temperature"."""
    following = aim.verb.doc[aim.verb.i + 1 : aim.verb.i + 2]
    is_noun_phrase = aim.first == aim.verb.i and (not following or following[0].tag_ == "NN")
    is_noun_phrase = is_noun_phrase or not base_form(aim.verb.lower_)
    return between[-2:-1] == ["from"] or (host.lemma in MOVING and is_noun_phrase and aim.lemma not in SURE_VERBS)


def for_a_good(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I walk for exercise". With most nouns, "for" tells how long or for whom."""
    clause = text.clauses[number]
    for token in text.doc[clause.body : clause.stop]:
        if token.lower_ in GOODS and token.dep_ == "pobj" and token.head.lower_ == "for" and token.i - token.head.i < 5:
            at = token.head.i
            host = _host(text, [doing for doing in text.doings[number] if doing.verb.i < at])
            if host and host.is_action and host.lemma not in SEEKING and text.doc[at - 1].pos_ != "ADJ":
                yield from text.candidate(number, host, Link((at, token.i + 1), "for", "to"))
