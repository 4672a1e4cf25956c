"""From what is on screen to what is said: many captions show the same words in several cues."""

import html
import re
from itertools import groupby, pairwise
from typing import NamedTuple

from vidcause.media.words import Cue

TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
TIME_TAG = re.compile(rf"<({TIME})>")
STYLE = re.compile(r"</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}")
FLASH_S = 0.05  # nobody could read a cue this short; it only redraws the screen
MIN_GROWTHS = 3  # in a row, before captions count as growing


class Screen(NamedTuple):
    """A cue as its file has it, with its styling and any word times."""

    start_s: float
    end_s: float
    lines: list[str]

    @property
    def shown(self) -> list[str]:
        return [*filter(None, map(_plain, self.lines))]


def spoken_cues(screens: list[Screen]) -> list[Cue]:
    screens = _without_redraws(sorted(screens, key=lambda screen: screen.start_s))
    if _is_rolling(screens):
        screens = _unrolled(screens)
    return [_cue(screen) for screen in _without_growth(screens)]


def seconds(stamp: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.replace(",", ".").split(":"))))


def _plain(line: str) -> str:
    return " ".join(STYLE.sub("", TIME_TAG.sub("", line)).split())


def _without_redraws(screens: list[Screen]) -> list[Screen]:
    """One screen for a text whose highlight moves from word to word, or that is drawn twice for an outline."""
    kept: list[Screen] = []
    for shown, group in groupby(screens, lambda screen: screen.shown):
        looks: set[str] = set()
        for number, screen in enumerate(group):
            look = "\n".join(screen.lines).strip()
            is_styled = bool(STYLE.search(look))
            # A highlight that comes back to a word starts the text again. Between words there may be none.
            moves = look not in looks if is_styled else bool(looks)
            is_copy = number and screen.start_s == kept[-1].start_s
            if number and shown and not TIME_TAG.search(look + "".join(kept[-1].lines)) and (moves or is_copy):
                kept[-1] = kept[-1]._replace(end_s=max(kept[-1].end_s, screen.end_s))
            else:
                kept.append(screen)
                looks = set()
            if is_styled:
                looks.add(look)
    return kept


def _kept_lines(before: list[str], now: list[str]) -> int:
    """How many lines have moved up from the bottom of one screen to the top of the next."""
    several = (count for count in (3, 2) if count < len(now) and before[-count:] == now[:count])
    return next(several, int(bool(now) and before[-1:] == now[:1]))


def _is_rolling(screens: list[Screen]) -> bool:
    """Whether most screens open with the lines that closed the one before. People repeat themselves far less."""
    filled = [(screen, shown) for screen in screens if (shown := screen.shown)]
    repeats = [(screen, now) for (_, before), (screen, now) in pairwise(filled) if _kept_lines(before, now)]
    scrolls = any(len(now) > 1 or screen.end_s - screen.start_s < FLASH_S for screen, now in repeats)
    return scrolls and 2 * len(repeats) >= len(filled) - 1


def _unrolled(screens: list[Screen]) -> list[Screen]:
    """A screen's top lines are old if they were the last shown. New words come below, even under a blank line."""
    fresh: list[Screen] = []
    before: list[str] = []
    for screen in screens:
        lines, now = screen.lines, screen.shown
        if lines and _plain(lines[0]) and not TIME_TAG.search(lines[0]):
            lines = lines[_kept_lines(before, now) :]
        fresh.append(screen._replace(lines=lines))
        before = now
    return fresh


def _without_growth(screens: list[Screen]) -> list[Screen]:
    """Live captions show "I", "I am", "I am cleaning". Of each, only the new words stay."""
    words = [" ".join(screen.shown).split() for screen in screens]
    old = [len(a) if len(a) < len(b) and b[: len(a)] == a else 0 for a, b in pairwise([[], *words])]
    runs = [len(list(run)) for grows, run in groupby(old, bool) if grows]
    if max(runs, default=0) < MIN_GROWTHS or 2 * sum(runs) < len(screens):
        return screens
    return [screen._replace(lines=[" ".join(now[n:])]) for screen, now, n in zip(screens, words, old, strict=True)]


def _cue(screen: Screen) -> Cue:
    parts = TIME_TAG.split(STYLE.sub("", re.sub(r"<br ?/?>|\\N", " ", "\n".join(screen.lines))))
    starts = [screen.start_s, *map(seconds, parts[1::2])]
    return Cue(list(zip(starts, map(html.unescape, parts[::2]), strict=True)), screen.end_s)
