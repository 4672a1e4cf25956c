"""The ways in which English ties a reason to an action. Each gives candidates, which are judged afterwards."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from vidcause.whyact.statements.clauses import CONNECTIVES, FINITE, PERSONS, STOPS, SUBORDINATORS
from vidcause.whyact.statements.doings import BEFORE_INFINITIVE, NEGATIONS, Doing
from vidcause.whyact.statements.reading import Token, word_set
from vidcause.whyact.statements.spans import PEOPLE, THINGS, Link, Pairing, Text

# "to" after these completes them, and gives no purpose: "ask him to go", "a way to go".
TAKES_OBJECT_AND_INFINITIVE = word_set(
    "ask tell allow help force encourage teach expect cause require enable invite urge remind inspire lead convince "
    "motivate challenge train permit advise want need like love prefer push prompt draw beg condition seem look appear "
    "trust pressure compel entitle authorize empower direct instruct persuade wait"
)
TAKES_INFINITIVE = word_set(
    "way chance ability need place something anything nothing opportunity reason enough how what where when whether "
    "able ready easy hard tendency right authority power decision effort plan attempt desire goal choice option idea "
    "willingness responsibility permission courage motivation excited happy glad"
)
TAKES_TO = word_set("listen talk speak switch stick add say respond")
STRIVING = word_set("work move call serve push fight struggle strive seek")  # "work to fix it" is one deed
JUDGING = word_set("thank praise commend congratulate acknowledge reward blame punish criticize criticise apologize")
SEEKING = word_set("look search go pay shop aim strive work")
GOODS = word_set(
    "exercise fun safety health protection comfort convenience warmth flavor flavour taste energy relaxation hydration "
    "moisture decoration storage support stability privacy inspiration motivation digestion sweetness texture shine "
    "volume crunch protein entertainment pleasure reasons purposes sake"
)
ASIDE = re.compile(r"to (be (\w+ )?(honest|fair|clear|frank)|say the least|tell the truth|begin with|start with)")
BENEFITS = word_set("help keep prevent give allow save make protect add reduce remove ensure stop")
GOOD_FOR = re.compile(r"is (\w+ )?(good|great|perfect|amazing|important|healthy|essential|helpful|useful) for\b")
AGES = word_set("little young kid child born teenager baby")
DURATIONS = word_set("time minute hour day week month year while long forever")
FUTURE = word_set("be go to will do also help")
# With these the speaker only runs the video: "so I will show you".
PRESENTING = word_set("let show share talk tell link jump move start mention say teach explain speak ask")


def find_candidates(doc: Any) -> list[Pairing]:
    text = Text(doc)
    patterns = (because, because_of, the_reason, so_that, so, that_is_why, purpose, for_a_good, deserved, benefit)
    return [found for number in range(len(text.clauses)) for pattern in patterns for found in pattern(text, number)]


def because(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I clean because it is dirty", "I clean. That's because …" and "since it is dirty I clean"."""
    clause = text.clauses[number]
    marker = next((word for word in ("because", "since") if word in clause.opener), None)
    if not marker or text.words(clause.body, clause.body + 1) == ["of"] or clause.opener[-1] == "what":
        return
    if marker == "since" and _tells_when(text, number):
        return
    reason = text.reason_from(number)
    is_clause = any(token.tag_ in FINITE for token in text.doc[reason[0] + 1 : reason[1]])
    if not is_clause or text.doc[reason[0]].pos_ == "INTJ":
        return
    before = clause.opener[: clause.opener.index(marker)]
    joined = "also" not in before and not {"and", "but", "so", "now", "then"}.isdisjoint(before)
    later = next((n for n in range(number + 1, len(text.clauses)) if text.clauses[n].first >= reason[1]), None)
    main_follows = later is not None and not text.clauses[later].after_stop and not text.clauses[later].is_joined
    # With no punctuation, "since" opens a sentence as often as it ends one.
    opens = joined or clause.after_stop or (marker == "since" and later and not text.clauses[later].opener)
    if later is not None and main_follows and opens:
        yield from text.looking_on(later, Link(reason, marker, "because"))
    elif not joined:
        previous = text.clauses[max(0, number - 1)]
        number -= text.words(previous.body, previous.stop) in (["that", "is"], ["this", "is"], ["it", "is"])
        yield from text.looking_back(number, text.clauses[number].first, Link(reason, marker, "because"))


def _tells_when(text: Text, number: int) -> bool:
    """As "since we moved" does, and "since it is small" does not."""
    clause, doings = text.clauses[number], text.doings[number]
    if not doings or text.words(clause.first - 1, clause.first) in (["ever"], ["while"], ["years"], ["time"]):
        return True
    before = text.words(text.clauses[max(0, number - 1)].first, clause.first)
    if text.doc[doings[0].first].tag_ != "VBD" or doings[0].negation is not None:
        return False
    of_age = any(word.isdigit() or word in AGES for word in text.words(doings[0].verb.i, doings[0].verb.i + 4))
    was_so = text.doc[doings[0].first].lemma_ in ("be", "have", "want", "need")
    return of_age or not was_so or not {"have", "has", "'ve", "been"}.isdisjoint(before)


def because_of(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I stay in because of the rain" and "I bring a coat in case it rains"."""
    clause = text.clauses[number]
    for index in range(clause.first, clause.stop - 1):
        marker = " ".join(text.words(index, index + 2))
        if marker == "in case" and index + 2 == clause.stop and number + 1 < len(text.clauses):
            if not text.clauses[number + 1].opener and not text.clauses[number + 1].after_stop:
                yield from text.looking_back(number, index, Link(text.reason_from(number + 1), marker, "so_that"))
        elif marker in ("because of", "due to"):
            link = Link(text.reason_from(number, index + 2), marker, "because")
            if index <= clause.body and (clause.after_stop or clause.is_joined):
                yield from text.looking_on(number + 1, link)
            else:
                yield from text.looking_back(number, index, link)


def the_reason(text: Text, number: int) -> Iterator[Pairing]:
    """As in "the reason I clean is that it is dirty"."""
    clause, doings = text.clauses[number], text.doings[number]
    if text.words(clause.first - 1, clause.first) not in (["reason"], ["reasons"]) or len(doings) < 2:
        return
    copula = next((doing.first for doing in doings[1:] if text.doc[doing.first].lower_ in ("is", "was")), None)
    if copula and doings[0].is_action:
        in_clause = copula + 1 < clause.stop or number + 1 == len(text.clauses)
        reason = text.reason_from(number, copula + 1) if in_clause else text.reason_from(number + 1)
        yield from text.candidate(number, doings[0], Link(reason, "the reason", "because"), copula)


def _is_aim(text: Text, number: int) -> bool:
    """Whether the clause after "so" is what someone is after: "so I can see", "so it doesn't stick"."""
    if not text.doings[number]:
        return False
    doing = text.doings[number][0]
    chain = set(text.words(doing.first, doing.verb.i + 1))
    of_a_thing = text.doc[text.clauses[number].body].lower_ not in PERSONS - {"they"} | {"you"}
    if chain & {"can", "could"}:
        return doing.negation is None or of_a_thing
    if doing.negation is not None:
        return (of_a_thing and doing.lemma != "be") or bool(chain & {"have", "forget", "get", "lose"})
    return of_a_thing and doing.lemma in ("stay", "last", "dry", "fit", "stick", "look")


def so_that(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I label them so I can find them", "That way they last" and "otherwise they get lost"."""
    clause = text.clauses[number]
    opener = " ".join(clause.opener)
    marker = next((words for words in ("that way", "this way", "so that") if words in opener), None)
    if not marker and clause.opener == ("so",) and not clause.after_stop and _is_aim(text, number):
        marker = "so"
    if marker:
        yield from text.looking_back(number, clause.first, Link(text.reason_from(number), marker, "so_that"))
    elif clause.opener[-1:] == ("otherwise",) and text.doings[number] and not text.is_personal(number):
        reason = text.reason_from(number, clause.body - 1)  # with its marker, or the quote would say the opposite
        yield from text.looking_back(number, clause.first, Link(reason, "otherwise", "so_that"))


def so(text: Text, number: int) -> Iterator[Pairing]:
    """As in "it was dirty so I cleaned it". After another action, "so" only moves the story on."""
    clause, doings = text.clauses[number], text.doings[number]
    marker = next((word for word in clause.opener if word in ("so", "therefore", "thus", "hence")), None)
    if not marker or not set(clause.opener) <= {"and", marker} or _is_aim(text, number):
        return
    head = text.head_before(number)
    if marker != "so":
        yield from text.looking_on(number, Link(text.reason_before(number), marker, "because"))
    elif head is not None and doings and doings[0].lemma not in PRESENTING and _is_situation(text, head, number):
        verb = doings[0].verb.i
        is_vague = doings[0].lemma in ("do", "get") and not THINGS.isdisjoint(text.words(verb + 1, verb + 2))
        if not is_vague and (doings[0].first > clause.body or doings[0].verb.tag_ == "VB"):  # not "so moving on"
            yield from text.looking_on(number, Link(text.reason_before(number), marker, "so"))


def _is_situation(text: Text, head: int, stop: int) -> bool:
    """Whether these clauses tell how things are or what someone wants, and not what someone does or points at."""
    clause, doings = text.clauses[head], text.doings[head]
    said = text.doc[clause.body : text.clauses[stop].first]
    # Advice, a question or a condition is not how things are.
    if clause.opener[-1:] == ("if",) or said[0].lower_ == "you" or any(token.lower_ in ("why", "?") for token in said):
        return False
    if any(token.norm_ in NEGATIONS or token.lemma_ in ("want", "need") for token in said):
        return True
    if not doings or doings[0].lemma in ("go", "say", "mean", "see"):
        return False
    if text.words(clause.body, clause.body + 2) in (["this", "is"], ["that", "is"], ["here", "is"], ["these", "are"]):
        return any(token.pos_ == "ADJ" for token in said)
    return not doings[0].is_action or not text.is_personal(head)


def that_is_why(text: Text, number: int) -> Iterator[Pairing]:
    """As in "it was dirty, which is why I cleaned it"."""
    first = text.clauses[number].first
    marker = " ".join(text.words(first - 2, first + 1))
    if number and marker in ("that is why", "which is why", "this is why"):
        yield from text.looking_on(number, Link(text.reason_before(number - 1), marker, "because"))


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
        in_order = text.words(at - 2, at) == ["in", "order"]
        link = Link(text.reason_from(number, at), "in order to" if in_order else word, "to")
        start = at - 2 * in_order
        opens = not start or text.doc[start - 1].lower_ in STOPS | {"so", "but", "then", "now"}
        if opens or (text.doc[start - 1].lower_ == "and" and not any(d.is_infinitive for d in doings[:position])):
            if word == "to" and number + 1 < len(text.clauses) and not text.clauses[number + 1].opener:
                yield from text.looking_on(number + 1, link)
        elif (host := _host(text, doings[:position])) and host.is_action:
            if word == "for" and host.lemma not in ("use", "buy", "get", "keep", "bring", "pack", "save"):
                continue
            if in_order or not _completes(host, aim, text.doc[at - 1]):
                yield from text.with_partner(number, host, link)


def _host(text: Text, before: list[Doing]) -> Doing | None:
    """The verb that a purpose follows, passing over the "soothing" of "make a skin soothing mask to …"."""
    if len(before) > 1 and before[-1].verb.tag_ in ("VBG", "VBN"):
        describes = text.doc[before[-1].first - 1].pos_ in ("NOUN", "PROPN", "DET")
        return before[-1 - describes]
    return before[-1] if before else None


def _completes(host: Doing, aim: Doing, before: Token) -> bool:
    """Whether the words up to `before` call for an infinitive, which is then no purpose."""
    between = [token for token in before.doc[host.verb.i + 1 : before.i + 1] if not token.is_punct]
    words = [token.lemma_.lower() for token in between]
    if host.lemma in TAKES_OBJECT_AND_INFINITIVE or (not between and host.lemma in BEFORE_INFINITIVE | STRIVING):
        return True
    if "enough" in words or "too" in words[:-1] or (not between and host.lemma in TAKES_TO):
        return True
    if host.lemma in ("get", "put", "go", "drive", "call") and between:
        causes = host.lemma != "put" and (words[-1] in PEOPLE or between[-1].pos_ == "PRON")
        if causes or aim.lemma == "sleep":
            return True
    if host.lemma in ("take", "make", "spend") and not DURATIONS.isdisjoint(words[-2:]):
        return True
    if (host.lemma, words) == ("turn", ["out"]) or (host.lemma == "make" and words[:1] == ["it"]):
        return True
    if before.tag_ in ("PRP$", "DT") and before.lower_ not in THINGS:  # "my to do list"
        return True
    return before.lemma_.lower() in TAKES_INFINITIVE or before.lower_ in (CONNECTIVES - {"first"}) | SUBORDINATORS | {
        "than"
    }


def for_a_good(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I walk for exercise". With most nouns, "for" tells how long or for whom."""
    clause = text.clauses[number]
    for token in text.doc[clause.body : clause.stop]:
        if token.lower_ in GOODS and token.dep_ == "pobj" and token.head.lower_ == "for" and token.i - token.head.i < 5:
            at = token.head.i
            host = _host(text, [doing for doing in text.doings[number] if doing.verb.i < at])
            if host and host.is_action and host.lemma not in SEEKING and text.doc[at - 1].pos_ != "ADJ":
                yield from text.candidate(number, host, Link((at, token.i + 1), "for", "to"))


def deserved(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I thank my mum for her help". The bare "thank you for watching" is only manners."""
    clause = text.clauses[number]
    for doing in text.doings[number]:
        if doing.lemma in JUDGING and doing.first > clause.body and not doing.is_joined:
            following = text.doc[doing.verb.i + 1 : clause.stop]
            if at := next((token.i for token in following if token.lower_ == "for"), None):
                yield from text.candidate(number, doing, Link(text.reason_from(number, at), "for", "because"))


def benefit(text: Text, number: int) -> Iterator[Pairing]:
    """With no marker: "I stretch. It helps me sleep", "… it is good for you" and "stretching helps me sleep"."""
    clause, doings = text.clauses[number], text.doings[number]
    for activity, effect in pairwise(doings):
        is_subject = activity.first - clause.body <= 2 and text.doc[activity.first].tag_ == "VBG"
        if is_subject and activity.is_action and text.doc[effect.first].tag_ in FINITE and _is_benefit(text, effect):
            yield from text.candidate(number, activity, Link(text.reason_from(number, effect.first), "", "benefit"))
    if doings and _is_benefit(text, doings[0]) and set(clause.opener) <= {"and", "which"}:
        first = clause.body - (clause.opener[-1:] == ("which",))
        if first < doings[0].first and text.doc[first].lower_ in THINGS - {"there", "what"} | {"they"}:
            yield from text.looking_back(number, clause.first, Link(text.reason_from(number, first), "", "benefit"))


def _is_benefit(text: Text, doing: Doing) -> bool:
    said = " ".join(text.words(doing.first, doing.first + 5)).replace("are ", "is ")
    chain = {token.lemma_ for token in text.doc[doing.first : doing.verb.i]}
    result = text.doc[doing.verb.i + 2 : doing.verb.i + 6]
    if doing.lemma == "make" and (text.words(doing.verb.i + 1, doing.verb.i + 2) == ["a"] or not _has_result(result)):
        return False  # "it makes a nice gift" only describes it
    return doing.negation is None and bool((doing.lemma in BENEFITS and chain <= FUTURE) or GOOD_FOR.match(said))


def _has_result(tokens: Any) -> bool:
    return any(token.pos_ in ("ADJ", "VERB") and token.dep_ != "amod" for token in tokens)
