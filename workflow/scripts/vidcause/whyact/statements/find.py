"""From timed words to statements: patterns propose them, and a reader judges them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from vidcause.media.words import Word
from vidcause.whyact.statements import judging
from vidcause.whyact.statements.cues import cues
from vidcause.whyact.statements.fragments import is_fragment
from vidcause.whyact.statements.judging import Query, Reading
from vidcause.whyact.statements.patterns import find_candidates
from vidcause.whyact.statements.reading import ParsedPassage, read_passages
from vidcause.whyact.statements.spans import Pairing, Span
from vidcause.whyact.statements.statement import Statement, without_repeats

Ask = Callable[[Sequence[Query]], Sequence[Reading]]
# With no full stop to end it, a reason this long has often run on into the next sentence.
RUN_ON_TOKENS = 15
MIN_CUT_TOKENS = 5


class Judged(NamedTuple):
    passage: ParsedPassage
    candidate: Pairing
    opinion: Reading

    @property
    def features(self) -> dict[str, float]:
        return cues(self.passage.doc, self.candidate, self.opinion)


def find_statements(words: Sequence[Word], ask: Ask) -> list[Statement]:
    """Every statement, however unsure, in order of time."""
    return without_repeats([as_statement(judged) for judged in judge_candidates(words, ask)])


def judge_candidates(words: Sequence[Word], ask: Ask) -> Iterator[Judged]:
    for passage in read_passages(words):
        candidates = find_candidates(passage.doc)
        opinions = ask([judging.query(passage.doc, candidate) for candidate in candidates]) if candidates else ()
        for candidate, opinion in zip(candidates, opinions, strict=True):
            link = replace(candidate.link, reason=_without_run_on(passage.doc, candidate.link.reason, opinion))
            yield Judged(passage, replace(candidate, link=link), opinion)


def as_statement(judged: Judged) -> Statement:
    passage, candidate, _ = judged
    doing, action, reason = candidate.doing, candidate.action, candidate.link.reason
    return Statement(
        time_s=passage.word(doing.verb.i).start_s,
        verb=doing.lemma,
        particle=doing.particle,
        negated=doing.negation is not None,
        action=passage.quote(*action),
        reason=passage.quote(*reason),
        marker=candidate.link.marker or None,
        confidence=round(judging.confidence(judged.features), 2),
        start_s=passage.word(min(action[0], reason[0])).start_s,
        stop_s=passage.word(max(action[1], reason[1]) - 1).end_s,
    )


def _without_run_on(doc: Any, reason: Span, opinion: Reading) -> Span:
    first, stop = reason
    ends_well = stop < len(doc) and doc[stop].is_punct
    kept = sum(token.idx - doc[first].idx < opinion.characters for token in doc[first:stop])
    if ends_well or stop - first <= RUN_ON_TOKENS or kept < MIN_CUT_TOKENS or is_fragment(doc[first : first + kept]):
        return reason
    return first, first + kept
