"""Given a marker, which verb it explains and how far the reason runs. Spans are of tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from vidcause.whyact.statements.clauses import FINITE, PERSONS, REPORTING, Clause, find_clauses
from vidcause.whyact.statements.doings import Doing, find_doings
from vidcause.whyact.statements.fragments import is_fragment
from vidcause.whyact.statements.reading import Token, word_set

Span = tuple[int, int]
NOTHING = (0, 0)
MAX_ACTION_TOKENS = 14
MAX_REASON_TOKENS = 32
MAX_GAP_TOKENS = 24  # from a verb to its reason
MAX_CLAUSES_BACK = 4
MAX_TOKENS_PER_MARK = 20  # of punctuation, in a text that has it
THINGS = word_set("it this that which these those there what")
PEOPLE = PERSONS | word_set(
    "you people person everyone everybody someone somebody man woman guy girl boy kid child baby friend family "
    "husband wife partner boyfriend girlfriend mom mum mother dad father parent son daughter sister brother grandma "
    "doctor teacher student member company government dog cat"
)
AWAITING = word_set("know think feel mean be")  # a quote cannot end with these
PREAMBLE = re.compile(r"(as |like )?(i (said|swear|mentioned|have to say)|you (guys )?(know me|can (see|tell)))")
RELATIVES = (("which",), ("where",))
CONDITIONS = (("if",), ("when",))
QUESTION = re.compile(r"(?<!\bi )(?<!to )\b(have|did|would|are) you \w+$")
PRAISE = word_set("great good nice love like perfect amazing awesome important")
DANGLING = word_set(
    "and but or so then the a an my your our their of to like that which if when i we with as because also now okay "
    "next anyway lastly especially eventually sometimes usually maybe please not immediately"
)


@dataclass(frozen=True)
class Link:
    """A reason, and how it is tied to an action that is still to be found."""

    reason: Span
    marker: str
    pattern: str


@dataclass(frozen=True)
class Pairing:
    doing: Doing
    clause: Clause  # the action's
    action: Span
    link: Link


class Text:
    """A parsed passage, by its clauses. A `number` is a clause's."""

    def __init__(self, doc: Any) -> None:
        self.doc = doc
        self.clauses = find_clauses(doc)
        self.doings = [list(find_doings(doc, clause)) for clause in self.clauses]
        marks = [token.text for token in doc if token.is_punct]
        self.is_punctuated = "," in marks and len(marks) * MAX_TOKENS_PER_MARK >= len(doc)

    def words(self, first: int, stop: int) -> list[str]:
        return ["is" if token.lower_ == "'s" else token.lower_ for token in self.doc[max(0, first) : max(0, stop)]]

    def head_before(self, number: int) -> int | None:
        """The clause on which the words just before this clause depend."""
        for earlier in range(number - 1, max(-1, number - 1 - MAX_CLAUSES_BACK), -1):
            clause = self.clauses[earlier]
            if clause.kind in ("main", "leading") or "because" in clause.opener:
                return earlier
        return None

    def is_personal(self, number: int) -> bool:
        """Whether the subject may be someone who has reasons."""
        clause, doings = self.clauses[number], self.doings[number]
        subject = self.doc[clause.body : doings[0].first] if doings else ()
        if not subject:
            return clause.opener[-1:] not in (("which",), ("that",))
        if subject[0].lower_ in THINGS and subject[-1].pos_ != "NOUN":
            return False
        return any(map(_is_person, subject))

    def reason_from(self, number: int, first: int | None = None) -> Span:
        """From a token of this clause, or else its subject, to the end of what depends on it."""
        clause = self.clauses[number]
        # "because if it rains it gets wet" needs its second half.
        awaits_main = first is None and clause.kind == "leading" and clause.opener[-1] not in ("because", "since")
        first = clause.body - awaits_main if first is None else first
        last = number
        for following in self.clauses[number + 1 : number + 6]:
            if following.after_stop or following.stop - first > MAX_REASON_TOKENS:
                break
            has_verb = any(self.doings[number : last + 1])
            is_cut = not has_verb or self.doc[following.first - 1].lemma_ in AWAITING
            is_cut = is_cut or bool(PREAMBLE.fullmatch(" ".join(self.words(first, following.first))))
            is_cut = is_cut or self.words(following.first - 1, following.first + 1) == ["make", "it"]
            goes_on = following.kind in ("trailing", "embedded") and "because" not in following.opener
            goes_on = goes_on and bool(self.doings[last + 1]) and not self._may_lead(last + 1)
            goes_on = goes_on or self._is_unbroken(following, first < clause.body + 1)
            if not (goes_on or ((awaits_main or is_cut) and not following.is_joined)):
                break
            awaits_main = (awaits_main and following.kind != "main") or (is_cut and following.opener[-1:] in CONDITIONS)
            last += 1
        if awaits_main:
            return NOTHING
        stop = self._stray_copula(number, first) or self.clauses[last].stop
        return self.trimmed(first, self._before_next_step(first, stop, MAX_REASON_TOKENS))

    def _stray_copula(self, number: int, first: int) -> int | None:
        """The "is" of "what I do to relax is read", which belongs to the sentence around the reason."""
        within = [self.doc[doing.first] for doing in self.doings[number] if doing.first >= first]
        if not within or within[0].tag_ != "VB" or self.doc[first].lower_ != "to":
            return None
        reports = any(token.lemma_ in REPORTING for token in self.doc[first : within[-1].i])
        return next((verb.i for verb in within[1:] if verb.lower_ in ("is", "was") and not reports), None)

    def _may_lead(self, number: int) -> bool:
        """With no punctuation, the "if" of "… to relax if it rains I read" may well open the next sentence."""
        clause, later = self.clauses[number], self.clauses[number + 1 : number + 2]
        if clause.opener == ("what",) and self.doc[clause.first - 1].tag_ == "NN":  # so does this after an object
            return True
        main_follows = any(one.kind == "main" and one.opener in ((), ("then",)) and not one.after_stop for one in later)
        return clause.kind == "trailing" and main_follows and not self.is_punctuated

    def _is_unbroken(self, clause: Clause, after_clause: bool) -> bool:
        """Where a writer put no mark, the sentence goes on. But "and" joins a clause only to another clause."""
        has_mark = any(token.is_punct for token in self.doc[clause.first - 1 : clause.body])
        turns = not {"but", "so", "because", "if", "then"}.isdisjoint(clause.opener)
        return self.is_punctuated and not has_mark and not turns and (after_clause or not clause.is_joined)

    def _before_next_step(self, first: int, stop: int, most: int) -> int:
        """Where a quote ends: before "and then", and if it is too long, after a noun."""
        stop = next((i for i in range(first + 2, stop - 1) if self.words(i, i + 2) == ["and", "then"]), stop)
        if stop - first <= most:
            return stop
        ends = (i for i in range(first + most, first + 2, -1) if self.doc[i - 1].pos_ == "NOUN" != self.doc[i].pos_)
        return next(ends, first + most)

    def reason_before(self, number: int) -> Span:
        head = self.head_before(number)
        if head is None or not any(self.doings[head:number]) or self.doc[self.clauses[head].body].tag_ in FINITE:
            return NOTHING
        first, stop = self.clauses[head].body, self.clauses[number].first
        return self.trimmed(first, stop) if 3 <= stop - first <= MAX_REASON_TOKENS else NOTHING

    def looking_back(self, number: int, at: int, link: Link) -> Iterator[Pairing]:
        """The action before a marker at this token."""
        found = self._action_before(number, at)
        # "I do that because …" and "I love it because …" explain the action of the sentence before.
        head = found[0] if found else self.head_before(number)
        if head is not None and self._only_refers(head, at) and (earlier := self._action_before_clause(head)):
            found = earlier
        if found:
            yield from self.with_partner(*found, link)

    def looking_on(self, number: int, link: Link) -> Iterator[Pairing]:
        """The first verb of the main clause that starts here, or after a leading one."""
        for later in range(number, min(number + 3, len(self.clauses))):
            clause = self.clauses[later]
            if later > number and clause.after_stop:
                return
            if clause.kind == "main" or clause.opener[-1:] == ("why",):
                doings = self.doings[later]
                if doings and doings[0].is_action and self.is_personal(later):
                    joined = [d for d in doings[1:2] if d.is_joined and d.is_action and d.first - doings[0].verb.i <= 5]
                    for doing in [doings[0], *joined]:
                        yield from self.candidate(later, doing, link)
                return

    def with_partner(self, number: int, doing: Doing, link: Link) -> Iterator[Pairing]:
        """In "I wash and dry it because …" the reason is for both."""
        position = self.doings[number].index(doing)
        partner = self.doings[number][position - 1]
        if position and doing.is_joined and partner.negation is not None and doing.negation is None:
            # In "don't light it and walk away", the second verb alone would say the opposite.
            yield from self.candidate(number, partner, link) if partner.is_action else ()
            return
        if position and doing.is_joined and partner.is_action and doing.first - partner.verb.i <= 5:
            yield from self.candidate(number, partner, link)
        yield from self.candidate(number, doing, link)

    def candidate(self, number: int, doing: Doing, link: Link, stop: int | None = None) -> Iterator[Pairing]:
        clause, verb, (reason_first, reason_stop) = self.clauses[number], doing.verb.i, link.reason
        gap = reason_first - verb if reason_first > verb else verb - reason_stop
        if reason_stop - reason_first < 2 or not 0 <= gap <= MAX_GAP_TOKENS:
            return
        if is_fragment(self.doc[reason_first:reason_stop]):
            return
        if self._asks(number):
            return  # the reason is for asking
        ends = [stop or clause.stop]
        ends += [other.first for other in self.doings[number] if other.is_joined and other.first > verb + 2]
        if reason_first > verb:
            marker = link.marker.split()
            lead_in = (count for count in (len(marker), len(marker) - 1) if count)
            said = (count for count in lead_in if self.words(reason_first - count, reason_first) == marker[:count])
            ends.append(reason_first - next(said, 0))
        first = verb if doing.negation is None else min(doing.first, doing.negation)
        end = self.trimmed(verb, self._before_next_step(verb, min(ends), MAX_ACTION_TOKENS))[1]
        yield Pairing(doing, clause, (first, max(verb + 1, end)), link)

    def _asks(self, number: int) -> bool:
        """As "have you tried it" does. After "why", the reason is the answer."""
        body = self.clauses[number].body
        said = " ".join(self.words(body - 3, body + 2))
        return bool(QUESTION.search(said)) and "why" not in said and not said.endswith(("you can", "you will"))

    def _action_before_clause(self, number: int) -> tuple[int, Doing] | None:
        return self._action_before(number, self.clauses[number].first)

    def _action_before(self, number: int, stop: int) -> tuple[int, Doing] | None:
        clause = self.clauses[number]
        head = number if stop > clause.body and clause.kind == "main" else self.head_before(number)
        if head is None:
            return None
        between = [n for n in range(number, head, -1) if self.clauses[n].body < stop]
        for last in between[:1]:  # in "…, which is odd because …" the reason is for the remark
            remark = self.clauses[last].opener[-1:] == ("which",) and not any(d.is_action for d in self.doings[last])
            said = (token.lower_ for token in self.doc[self.clauses[last].body : stop] if token.tag_ != "IN")
            if remark and PRAISE.isdisjoint(said):
                return None
        personal = [n for n in between if self.is_personal(n)]
        # The main clause comes before a short one that trails it: "I sweep when I cook because …" is about sweeping.
        close = [n for n in personal if self.clauses[n].opener[-1:] in RELATIVES or self._length(n) > 9]
        for earlier in [*close, head, *reversed(personal)]:
            if doing := self._chief_action(earlier, stop):
                return earlier, doing
        return None

    def _length(self, number: int) -> int:
        return self.clauses[number].stop - self.clauses[number].first

    def _chief_action(self, number: int, stop: int) -> Doing | None:
        doings = [doing for doing in self.doings[number] if doing.verb.i < stop]
        chiefs = [doing for doing in doings if doing.is_chief] or doings[:1]
        if not chiefs:
            return None
        chief = chiefs[-1]
        later = doings[doings.index(chief) + 1 :]
        # A second finite verb belongs to a sentence whose start was missed, unless it is "stretching is good".
        if chief.verb.tag_ != "VBG" or chief.first < chief.verb.i:
            restarts = [d for d in later if self.doc[d.first].tag_ == "VBZ" or self.doc[d.first].pos_ == "AUX"]
            if restarts and self.doc[restarts[0].first].tag_ in FINITE:
                # But "what I do is stretch" names the action after it.
                return restarts[0] if restarts[0].is_action and self.doc[restarts[0].first].lemma_ == "be" else None
        if chief.is_action:
            return chief if self.is_personal(number) or chief.is_impersonal else None
        # After a state, "my tip is to clean" and "I love a day of cleaning" still name an action.
        leads_on = chief.lemma in ("be", "love", "like", "enjoy", "prefer", "want")
        return later[0] if leads_on and later and later[0].is_action else None

    def _only_refers(self, number: int, at: int) -> bool:
        for doing in self.doings[number][-1:]:
            refers = self.words(doing.verb.i + 1, doing.verb.i + 2) in (["it"], ["this"], ["that"], ["them"], ["these"])
            near = at - doing.verb.i < 4
            return refers and near and doing.lemma in ("do", "love", "like") and doing.negation is None
        return False

    def trimmed(self, first: int, stop: int) -> Span:
        while first < stop and (self.doc[first].is_punct or self.doc[first].lower_ in ("like", "well", "and")):
            first += 1
        while first < stop and _dangles(self.doc[stop - 1]):
            stop -= 1
        return first, stop


def _is_person(token: Token) -> bool:
    lemma = token.lemma_.lower()
    doers = token.tag_ == "NNS" and lemma.endswith(("er", "or", "ist", "ian"))  # bakers, regulators, artists
    return bool(token.lower_ in PEOPLE or lemma in PEOPLE or token.pos_ == "PROPN" or doers)


def _dangles(token: Token) -> bool:
    needed = (token.dep_ in ("dobj", "pobj") and token.tag_ != "WDT") or token.pos_ == "VERB"
    needed = needed or token.doc[max(0, token.i - 1) : token.i + 1].text == "right now"
    needed = needed or (token.lower_ == "not" and token.nbor(-1).pos_ == "AUX")
    return bool(token.is_punct or (token.lower_ in DANGLING and not needed))
