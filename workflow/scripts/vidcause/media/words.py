"""Timed words: what captions and speech recognition both give."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from vidcause.errors import BadVideo

SLOWEST_S_PER_LETTER = 0.15  # a caption that stays on screen for longer has outlasted its speech
MAX_LETTERS = 100  # no word is longer, and spaCy takes minutes over a long run of symbols
# [Music], [ __ ], (laughs), a line in brackets, a change of speaker, notes and dialogue dashes.
NOT_SPEECH = re.compile(
    r"\[[^\[\]]*\]|\([a-z]+\)|\((?:\w+ ){0,3}music(?: \w+)?\)|^ *\([^()]*\) *$|>>+|[♪♫\u200b\u200e\u200f\ufeff]"
    r"|(?<!\S)[-–—]+(?!\S)|^-(?=[a-z])",
    re.IGNORECASE | re.MULTILINE,
)


class BadTranscript(BadVideo):
    """The video may be whole, but gives no usable words."""


class Word(NamedTuple):
    text: str
    start_s: float
    end_s: float


class Cue(NamedTuple):
    """Text that is on screen together. Each piece has its own start; a cue without word times is one piece."""

    pieces: list[tuple[float, str]]
    end_s: float


def timed_words(cues: Iterable[Cue]) -> list[Word]:
    """Each spoken word, with times that never go back. Words that share a piece share its time by their length."""
    runs = [run for cue in sorted(cues, key=lambda cue: cue.pieces[0][0]) for run in _spoken_runs(cue)]
    starts = list(accumulate((start_s for start_s, _, _ in runs), max))
    words: list[Word] = []
    for number, (_, end_s, texts) in enumerate(runs):
        start_s = max(starts[number], words[-1].end_s if words else 0)
        # Cues overlap on screen, but speech does not: a run ends when a later one starts.
        if (later := bisect_right(starts, start_s)) < len(starts):
            end_s = min(end_s, starts[later])
        letters = [0, *accumulate(len(text) + 1 for text in texts)]
        pace = min(max(end_s - start_s, 0) / letters[-1], SLOWEST_S_PER_LETTER)
        if number + 1 < len(starts) and starts[number + 1] <= start_s:
            pace /= 2  # leave time for the cue that starts with this one
        edges = [round(start_s + pace * count, 3) for count in letters]
        words += map(Word, texts, edges, edges[1:])
    return words


def _spoken_runs(cue: Cue) -> Iterator[tuple[float, float, list[str]]]:
    """The start, latest end and words of each piece. A tag or a word may reach across pieces."""
    offsets = [0, *accumulate(len(text) for _, text in cue.pieces)]
    spoken = NOT_SPEECH.sub(lambda tag: " " * len(tag[0]), "".join(text for _, text in cue.pieces))
    for piece, found in groupby(re.finditer(r"\S+", spoken), lambda word: bisect_right(offsets, word.start()) - 1):
        yield cue.pieces[piece][0], cue.end_s, [word[0][:MAX_LETTERS] for word in found]
