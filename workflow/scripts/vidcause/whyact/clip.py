"""A clip as the methods see it (words, an action and candidate reasons), its answers, and what is decided for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

NO_REASON = "I cannot find any reason mentioned verbally or shown visually in the video"
Signals = Mapping[str, np.ndarray]  # what a method has measured in one clip: by name, a number for each reason


@dataclass(frozen=True)
class Clip:
    action: str
    reasons: tuple[str, ...]  # without NO_REASON
    sentence: str
    verb_offset: int  # of the verb's first character in `sentence`
    sentence_before: str = ""
    sentence_after: str = ""
    clip_id: str = ""
    video_id: str = ""
    start_s: float | None = None
    end_s: float | None = None
    path: str | None = None  # a file that holds just this clip

    def __post_init__(self) -> None:
        if not self.reasons:
            raise ValueError("it has no candidate reason.")
        if not self.sentence.strip():
            raise ValueError("its sentence is empty, and has to hold the verb.")
        if not 0 <= self.verb_offset < (length := len(self.sentence.rstrip())):
            raise ValueError(f"its verb is at character {self.verb_offset}, but its sentence has only {length}.")

    @property
    def name(self) -> str:
        return f"the clip '{self.clip_id or self.sentence[:40]}'"

    @property
    def labels(self) -> tuple[str, ...]:
        """What every array of probabilities, decisions or answers is ordered by."""
        return (*self.reasons, NO_REASON)

    def passage(self, words: int | None = None) -> "Passage":
        """The transcript, or so many words of it on each side of the verb."""
        rest = self.sentence[self.verb_offset :].lstrip()
        verb = rest.split()[0]
        before = f"{self.sentence_before} {self.sentence[: self.verb_offset]}".split()
        after = f"{rest[len(verb) :]} {self.sentence_after}".split()
        if words is not None:
            before, after = before[max(0, len(before) - words) :], after[:words]
        return Passage(" ".join(before), verb, " ".join(after))


@dataclass(frozen=True)
class Passage:
    """Text around a verb, which stays when the text has to be shortened."""

    before: str
    verb: str
    after: str

    def __str__(self) -> str:
        return " ".join(filter(None, [self.before, self.verb, self.after]))

    def shortened(self) -> "Passage":
        """The longer side loses a tenth at its far end. The verb is cut only when nothing else is left."""
        keep = max(len(self.before), len(self.after)) * 9 // 10
        verb = self.verb if self.before or self.after else self.verb[: len(self.verb) // 2]
        return Passage(self.before[max(0, len(self.before) - keep) :], verb, self.after[:keep])


@dataclass(frozen=True)
class Labelled:
    clips: list[Clip]
    answers: list[np.ndarray]  # for each clip, whether each of its labels is right

    def subset(self, keep: Any) -> "Labelled":
        indices = np.flatnonzero(keep)
        return Labelled([self.clips[n] for n in indices], [self.answers[n] for n in indices])


class Decision(NamedTuple):
    """One value for each of a clip's labels: its reasons, then NO_REASON."""

    scores: np.ndarray
    chosen: np.ndarray
