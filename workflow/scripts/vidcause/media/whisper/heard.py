"""What Whisper makes of one window, wherever it runs."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

RATE = 16_000
WINDOW_S = 30  # what Whisper hears at once
MIN_ENGLISH = 0.2  # an accent can make another language the likeliest


class Heard(NamedTuple):
    no_speech: float  # the chance that no one speaks
    languages: Mapping[str, float]  # the chance of each, by its token. An English-only model has none
    words: list[tuple[float, str]]  # each with its start in the window, and only if `is_english`


def is_english(languages: Mapping[str, float]) -> bool:
    """Told that other speech is English, Whisper would translate it."""
    return not languages or languages["<|en|>"] > MIN_ENGLISH


def join_tokens(tokens: Iterable[tuple[float, int]], decode: Callable[[list[int]], str]) -> list[tuple[float, str]]:
    """Timed tokens become timed words. A letter may take several tokens."""
    words: list[tuple[float, list[int]]] = []
    for start_s, token in tokens:
        if not words or decode([token]).startswith(" "):
            words.append((start_s, []))
        words[-1][1].append(token)
    return [(start_s, " " + decode(ids)) for start_s, ids in words]
