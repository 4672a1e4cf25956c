"""What a WhyAct method is. It scores the reasons in one job and decides in another, so a new decision runs no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from vidcause.errors import UserError
from vidcause.models import Model
from vidcause.plugins import Method
from vidcause.whyact.clip import Clip, Decision, Labelled, Signals
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.thresholds import apply_threshold, choose_threshold
from vidcause.whyact.statements.chat import Chat
from vidcause.whyact.visual import Kind, Sight

SCORE = "score"  # the name of a method's only signal


class Printed(NamedTuple):
    """A row of the paper's table 4."""

    accuracy: float | None
    f1: float


@dataclass(frozen=True)
class Context:
    """All that a method may use to score clips. The test answers are not in it."""

    models: Sequence[Model] = ()  # as `model_names` lists them, downloaded
    precision: str = "auto"
    markers: Sequence[str] = ()  # the causal markers
    dev: Labelled = field(default_factory=lambda: Labelled([], []))
    unlabelled: Sequence[Clip] = ()  # none is from a video that has a test clip
    sights: Mapping[str, Sight] = field(default_factory=dict)  # by clip id, for a method that `sees`
    chat: Chat | None = None  # the config's language model, if it names one and the method `asks_language_model`


@dataclass(frozen=True)
class Outcome:
    decisions: list[Decision]  # for each of `ClipSet.predicted`
    facts: dict[str, Any] = field(default_factory=dict)  # they join the method's figures in metrics.json
    variants: dict[str, list[Decision]] = field(default_factory=dict)  # by name, for each test clip


class ReasonMethod(Method):
    """Write `score`. A clip then gets each reason whose score passes a threshold, or else "no reason"."""

    threshold: ClassVar[float | None] = None  # None takes the one with the best F1 on the dev clips
    sees: ClassVar[tuple[Kind, ...]] = ()  # what it needs to know of the picture. Clips without a video are left out
    asks_language_model: ClassVar[bool] = False
    gives_probabilities: ClassVar[bool] = False  # so the metrics say how well they are calibrated
    decision_settings: ClassVar[tuple[str, ...]] = ()  # only `decide` reads these, so changing one scores nothing again
    variants: ClassVar[Mapping[str, str]] = {}  # further rows that `decide` may add to the report, each with its line
    printed: ClassVar[Printed | None] = None

    @property
    def needs_labels(self) -> bool:
        return self.threshold is None

    @property
    def model_names(self) -> list[str]:
        """Hub names or folders of transformers models. They are fetched first, so that scoring needs no network."""
        return []

    def for_demo(self) -> Self:
        """With settings that suit a quick first run."""
        return self

    def score(self, clips: Sequence[Clip], context: Context) -> Sequence[ArrayLike | Mapping[str, ArrayLike]]:
        """For each clip, a number for each of `clip.reasons`; or several such rows by name, for its own `decide`."""
        raise UserError(f"{type(self).__name__} has no method `score(self, clips, context)`.")

    def decide(self, clips: ClipSet, signals: Mapping[str, Signals], models: Sequence[Model]) -> Outcome:
        """`signals` has what `score` gave for each clip id, those of the dev clips too."""
        if any(SCORE not in each for each in signals.values()):
            raise UserError(f"{type(self).__name__} gives no signal named '{SCORE}', so it needs its own `decide`.")
        threshold = self.threshold
        if threshold is None:
            threshold = choose_threshold(clips.dev, [signals[clip.clip_id][SCORE] for clip in clips.dev.clips])
        decisions = [apply_threshold(signals[clip.clip_id][SCORE], threshold) for clip in clips.predicted]
        return Outcome(decisions, {"threshold": threshold, "dev_clips": len(clips.dev.clips)})


def measure(method: ReasonMethod, clips: Sequence[Clip], context: Context) -> dict[str, Signals]:
    """`method.score` by clip id, and checked: a user's slip would otherwise pass for a poor result."""
    name, scores = f"{type(method).__name__}.score", list(method.score(clips, context)) if clips else []
    if len(scores) != len(clips):
        raise UserError(f"{name} gave {len(scores)} results for {len(clips)} clips.")
    found: dict[str, Signals] = {}
    for clip, given in zip(clips, scores, strict=True):
        rows = given if isinstance(given, Mapping) else {SCORE: given}
        signals = found[clip.clip_id] = {key: np.asarray(row, float) for key, row in rows.items()}
        for row in signals.values():
            if row.shape != (len(clip.reasons),) or not np.isfinite(row).all():
                raise UserError(
                    f"{name} gave {row.tolist()} for {clip.name}, which needs a finite number for each of its "
                    f"{len(clip.reasons)} reasons."
                )
    return found
