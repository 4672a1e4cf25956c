"""What can be had without reading a clip."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from vidcause.models import Model
from vidcause.whyact.clip import Clip, Decision, Signals
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.base import Context, Outcome, Printed, ReasonMethod
from vidcause.whyact.methods.thresholds import apply_threshold


class AllReasons(ReasonMethod):
    about = "Every reason, without reading anything"
    is_baseline = is_trivial = True
    threshold = 0

    def score(self, clips: Sequence[Clip], context: Context) -> list[np.ndarray]:
        return [np.ones(len(clip.reasons)) for clip in clips]


class MostFrequent(ReasonMethod):
    """The action's commonest label in dev, and all that tie with it. With no count at all, every reason ties."""

    about = "The action's most frequent reason in dev"
    is_baseline = is_trivial = True
    printed = Printed(None, 0.4064)  # from section 5, where it is counted on test

    def score(self, clips: Sequence[Clip], context: Context) -> list[Signals]:
        sizes = Counter(clip.action for clip in context.dev.clips)
        counts = Counter(
            (clip.action, clip.labels[index].casefold())
            for clip, answer in zip(context.dev.clips, context.dev.answers, strict=True)
            for index in np.flatnonzero(answer)
        )

        def shares(clip: Clip) -> Signals:
            row = np.array([counts[clip.action, label.casefold()] for label in clip.labels]) / (sizes[clip.action] or 1)
            return {"share": row[:-1], "no_reason_share": np.full(len(clip.reasons), row[-1])}

        return list(map(shares, clips))

    def decide(self, clips: ClipSet, signals: Mapping[str, Signals], models: Sequence[Model]) -> Outcome:
        def commonest(shares: Signals) -> Decision:
            row = np.append(shares["share"], shares["no_reason_share"][0])
            return Decision(row, row == row.max()) if row.any() else apply_threshold(np.ones(len(row) - 1), 0)

        return Outcome([commonest(signals[clip.clip_id]) for clip in clips.predicted])
