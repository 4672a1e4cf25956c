"""From timed words to actions that are spoken of near a causal marker."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from vidcause.media.words import Word
from vidcause.whyact.mining.particles import find_actions
from vidcause.whyact.mining.sentences import sentence_starts
from vidcause.whyact.mining.settings import Mentions
from vidcause.whyact.mining.tagging import Verb


@dataclass(frozen=True)
class Mention:
    action: str
    verb_s: float  # when the verb is said
    start_s: float  # of the sentence before
    end_s: float  # of the sentence after
    sentence_before: str
    sentence: str
    sentence_after: str
    verb_offset: int  # of the verb's first character in `sentence`
    marker: str | None  # the nearest one in these three sentences
    marker_distance: int | None  # in words: 1 is next to the verb


class Marker(NamedTuple):
    first: int
    last: int
    name: str


def find_mentions(
    words: Sequence[Word], actions: Collection[str] | None, settings: Mentions, need_marker: bool = True
) -> list[Mention]:
    """One mention of each action (with None, of any verb) a sentence, in order.

    Without `need_marker`, actions that have no marker near them are given too.
    """
    texts = [word.text for word in words]
    markers = find_markers(texts, settings.markers)
    near = _near(markers, settings.max_distance, len(texts)) if need_marker else None
    return mentions_of(words, find_actions(texts, actions, near), markers, settings, need_marker)


def within(mentions: list[Mention], duration_s: float | None) -> list[Mention]:
    """Cut to the video's length, which captions can outlast."""
    limit_s = round(duration_s or math.inf, 3)
    return [replace(mention, end_s=min(mention.end_s, limit_s)) for mention in mentions if mention.verb_s < limit_s]


def find_markers(texts: Sequence[str], names: Iterable[str]) -> list[Marker]:
    """In order. The marker "so I" also matches "So, I'm", but not "so. I" or "so it"."""
    spellings = {" ".join(re.findall(r"[\w']+", _plain(name))): name for name in names}
    phrases = "|".join(re.escape(phrase).replace(r"\ ", ",? ") for phrase in sorted(spellings, key=len, reverse=True))
    plain = [_plain(text) for text in texts]
    starts = list(accumulate((len(text) + 1 for text in plain), initial=0))
    return [
        Marker(
            bisect_right(starts, match.start(1)) - 1,
            bisect_left(starts, match.end(1)) - 1,
            spellings[match[1].replace(",", "")],
        )
        for match in re.finditer(rf"\b(?=({phrases})\b)", " ".join(plain))  # looking ahead lets markers overlap
    ]


def mentions_of(
    words: Sequence[Word], verbs: list[Verb], markers: list[Marker], settings: Mentions, need_marker: bool = True
) -> list[Mention]:
    """Give each verb its sentence and context. Of an action's mentions in a sentence, the first with a marker wins."""
    if not verbs:
        return []
    starts = [0, *sentence_starts(words, settings.max_sentence_words), len(words)]

    def text(first: int, stop: int) -> str:
        return " ".join(word.text for word in words[first:stop])

    found: dict[tuple[int, str], Mention] = {}
    for position, offset, action in verbs:
        number = bisect_right(starts, position)
        before, first, stop, end = starts[number - 2 : number + 2]
        context = markers[bisect_left(markers, (before,)) : bisect_left(markers, (end,))]
        distances = [(max(m.first - position, position - m.last), m.name) for m in context if m.last < end]
        distance, marker = min(
            (pair for pair in distances if 0 < pair[0] <= settings.max_distance), default=(None, None)
        )
        known = found.get((first, action))
        if (marker or not need_marker) and (not known or (marker and not known.marker)):
            found[first, action] = Mention(
                action=action,
                verb_s=words[position].start_s,
                start_s=words[before].start_s,
                end_s=words[end - 1].end_s,
                sentence_before=text(before, first),
                sentence=text(first, stop),
                sentence_after=text(stop, end),
                verb_offset=sum(len(word.text) + 1 for word in words[first:position]) + offset,
                marker=marker,
                marker_distance=distance,
            )
    return sorted(found.values(), key=lambda mention: mention.verb_s)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _near(markers: list[Marker], distance: int, count: int) -> list[int]:
    return sorted({n for m in markers for n in range(max(0, m.first - distance), min(count, m.last + distance + 1))})
