"""Captions with times, and how redundant ones are removed (section 4.2.2)."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SAME_WORDS = 0.6  # captions that share this part of their words say the same
HEAVY_OVERLAP = 0.7  # the part of a slot that a longer one must cover to replace it


class Slot(NamedTuple):
    start_s: float
    end_s: float
    text: str

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def overlap_s(self, other: "Slot") -> float:
        return max(0, min(self.end_s, other.end_s) - max(self.start_s, other.start_s))


def merge_slots(slots: Iterable[Slot]) -> list[Slot]:
    """Overlapping slots that say the same become one. Then, as in the paper, a longer slot replaces those it covers."""
    joined: list[Slot] = []
    for slot in sorted(slot for slot in slots if slot.text):
        if joined and joined[-1].overlap_s(slot) and _say_the_same(joined[-1].text, slot.text):
            joined[-1] = joined[-1]._replace(end_s=max(joined[-1].end_s, slot.end_s))
        else:
            joined.append(slot)
    kept: list[Slot] = []
    for slot in sorted(joined, key=lambda slot: -slot.length_s):
        if all(slot.overlap_s(longer) < HEAVY_OVERLAP * slot.length_s for longer in kept):
            kept.append(slot)
    return sorted(kept)


def _say_the_same(first: str, second: str) -> bool:
    one, other = (set(re.findall(r"\w+", text.lower())) for text in (first, second))
    return len(one & other) >= SAME_WORDS * len(one | other)
