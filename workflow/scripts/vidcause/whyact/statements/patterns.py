"""The ways in which English ties a reason to an action. Each gives candidates, which are judged afterwards."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from vidcause.whyact.statements.clauses import FINITE, PERSONS
from vidcause.whyact.statements.doings import NEGATIONS, Doing
from vidcause.whyact.statements.parsed import by_the_parser
from vidcause.whyact.statements.purposes import for_a_good, purpose
from vidcause.whyact.statements.reading import word_set
from vidcause.whyact.statements.spans import THINGS, Link, Pairing, Text

JUDGING = word_set("thank praise commend congratulate acknowledge reward blame punish criticize criticise apologize")
# Before a noun, these do what "because" does before a clause.
PREPOSITIONS = ("because of", "due to", "in view of", "in light of", "in response to", "as a result of", "for fear of")
AIMING = (
    "in the hope of",
    "in hopes of",
    "for the purpose of",
    "for the sake of",
    "with the aim of",
    "with the goal of",
)
BEFORE_AIM = ("in case", "in the hope", "in the hopes", "in hopes", "for fear")
BENEFITS = word_set("help keep prevent give allow save make protect add reduce remove ensure stop")
GOOD_FOR = re.compile(r"is (\w+ )?(good|great|perfect|amazing|important|healthy|essential|helpful|useful) for\b")
RESULTS = word_set("stay last dry fit stick look")
AGES = word_set("little young kid child born teenager baby")
FUTURE = word_set("be go to will do also help")
# With these the speaker only runs the video: "so I will show you".
PRESENTING = word_set("let show share talk tell link jump move start mention say teach explain speak ask")


def find_candidates(doc: Any) -> list[Pairing]:
    text = Text(doc)
    patterns = (because, because_of, the_reason, so_that, so, that_is_why, purpose, for_a_good, deserved, benefit)
    found = [one for number in range(len(text.clauses)) for pattern in patterns for one in pattern(text, number)]
    explained = {(one.doing.verb.i, one.link.pattern) for one in found}
    return found + [one for one in by_the_parser(text) if (one.doing.verb.i, one.link.pattern) not in explained]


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
    if _is_perfect(text, number) and _is_perfect(text, number + 1):  # "since we have moved, we have saved a lot"
        return True
    if text.doc[doings[0].first].tag_ != "VBD" or doings[0].negation is not None:
        return False
    of_age = any(word.isdigit() or word in AGES for word in text.words(doings[0].verb.i, doings[0].verb.i + 4))
    was_so = text.doc[doings[0].first].lemma_ in ("be", "have", "want", "need")
    return of_age or not was_so or not {"have", "has", "'ve", "been"}.isdisjoint(before)


def _is_perfect(text: Text, number: int) -> bool:
    first = [doing for doings in text.doings[number : number + 1] for doing in doings[:1]]
    return any(text.doc[doing.first].lemma_ == "have" and doing.verb.tag_ == "VBN" for doing in first)


def because_of(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I stay in because of the rain" and "I bring a coat in case it rains"."""
    clause = text.clauses[number]
    for index in range(clause.first, clause.stop - 1):
        said = " ".join(text.words(index, min(index + 4, clause.stop))) + " "
        if marker := next((words for words in (*PREPOSITIONS, *AIMING) if said.startswith(words + " ")), None):
            link = Link(text.reason_from(number, index + len(marker.split())), marker, "because")
            if index <= clause.body and (clause.after_stop or clause.is_joined):
                yield from text.looking_on(number + 1, link)
            else:
                yield from text.looking_back(number, index, link)
        elif said.strip() in BEFORE_AIM and number + 1 < len(text.clauses):
            following = text.clauses[number + 1]
            if following.opener in ((), ("that",)) and not following.after_stop:
                marker = " ".join([*said.split(), *following.opener])
                yield from text.looking_back(number, index, Link(text.reason_from(number + 1), marker, "so_that"))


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
    return of_a_thing and chain.isdisjoint(("going", "will")) and doing.lemma in RESULTS


def so_that(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I label them so I can find them", "That way they last" and "otherwise they get lost"."""
    clause = text.clauses[number]
    opener = " ".join(clause.opener)
    marker = next((words for words in ("that way", "this way", "so that") if words in opener), None)
    if "because" in clause.opener:  # "I cook it this way because …"
        return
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
    if clause.opener[-2:] == ("so", "that") or (clause.opener == ("so",) and _is_aim(text, head)):
        return False  # it is the aim of the action before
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


def deserved(text: Text, number: int) -> Iterator[Pairing]:
    """As in "I thank my mum for her help". The bare "thank you for watching" is only manners."""
    clause = text.clauses[number]
    for doing in text.doings[number]:
        subject = text.words(clause.body, doing.first)
        is_manners = doing.verb.lower_ == "thank" and doing.first == doing.verb.i and PERSONS.isdisjoint(subject[-2:])
        if doing.lemma in JUDGING and subject and not is_manners and not doing.is_joined:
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
    is_general = doing.negation is None and not doing.is_passive and doing.verb.tag_ != "VBD"
    return is_general and bool((doing.lemma in BENEFITS and chain <= FUTURE) or GOOD_FOR.match(said))


def _has_result(tokens: Any) -> bool:
    return any(token.pos_ in ("ADJ", "VERB") and token.dep_ != "amod" for token in tokens)
