"""Where sentences start: by spaCy where there is punctuation, and by the speaker's pauses where there is none."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vidcause.media.words import Word
from vidcause.whyact.mining.tagging import SENTER_REACH, read_around

STOP = re.compile(r"[.?!…]\W*$")
S_PER_LETTER = 0.05
MIN_WORDS = 4


def sentence_starts(words: Sequence[Word], max_words: int) -> list[int]:
    """The index of each sentence's first word, and last the number of words."""
    starts = [0, *punctuated_starts([word.text for word in words]), len(words)]
    return split_long(starts, pauses(words), max_words)


def punctuated_starts(texts: Sequence[str]) -> list[int]:
    """spaCy decides whether each full stop ends a sentence, or only "Dr." or "7 a.m."."""
    after_stop = [index + 1 for index, text in enumerate(texts[:-1]) if not text[-1].isalnum() and STOP.search(text)]
    read = read_around(texts, after_stop, SENTER_REACH + 1, ["senter"])
    # It may give an opening quote to the sentence before.
    return [index for index, span in read if any(token.is_sent_start for token in span)]


def pauses(words: Sequence[Word]) -> np.ndarray:
    """Before each word, in seconds. Captions time only starts, so it is what the last word cannot have needed."""
    spoken_s = S_PER_LETTER * np.array([len(word.text) for word in words[:-1]])
    return np.concatenate([[0], np.diff([word.start_s for word in words]) - spoken_s])


def split_long(starts: list[int], pauses_s: np.ndarray, max_words: int) -> list[int]:
    """Split each sentence of over `max_words` at its longest pause, and its parts likewise."""
    found, waiting = set(starts), list(pairwise(starts))
    while waiting:
        first, stop = waiting.pop()
        if stop - first > max_words:
            inside = pauses_s[first + MIN_WORDS : stop - MIN_WORDS + 1]
            # Of equal pauses the middle one, or evenly timed words would lose a scrap at a time.
            best = np.flatnonzero(inside >= inside.max() - 1e-6)
            middle = first + MIN_WORDS + int(best[len(best) // 2])
            found.add(middle)
            waiting += [(first, middle), (middle, stop)]
    return sorted(found)
