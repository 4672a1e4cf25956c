"""From a clip's signals, and the labelled clips of its action, to the inputs of the regressions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from vidcause.whyact.clip import NO_REASON, Clip, Labelled

Signals = Mapping[str, np.ndarray]  # by clip id
UNSEEN = ("choice", "entailment", "similarity", "log_reasons")
SEEN = (*UNSEEN, "frequency", "usual_choice", "usual_entailment", "usual_similarity")
UNSEEN_NONE = ("no_answer", "all_reasons_wrong")
SEEN_NONE = (*UNSEEN_NONE, "frequency")

# A frequency starts from this many imagined clips, which have about the published dev set's average answers.
PRIOR_CLIPS, PRIOR_ANSWERS, PRIOR_NO_REASON = 4, 1.5, 0.07
ENOUGH_CLIPS = 5


class Features(NamedTuple):
    reasons: np.ndarray  # a row for each reason, with the columns SEEN
    no_answer: float
    no_reason_frequency: float
    trust: np.ndarray  # for each reason, from 0 with no labelled clip to 1 with ENOUGH_CLIPS


def evidence(signals: np.ndarray) -> np.ndarray:
    """Choice and similarity mean something only against the clip's other reasons; entailment has its own scale."""
    return signals[:, :3] - signals[:, :3].mean(0) * [1, 0, 1]


class Experience:
    """What the labelled clips tell about each reason of each action."""

    def __init__(self, labelled: Labelled, signals: Signals) -> None:
        self.rows: dict[tuple[str, str], list[tuple[str, np.ndarray]]] = defaultdict(list)
        for clip, answer in zip(labelled.clips, labelled.answers, strict=True):
            values = np.column_stack([np.ones(len(answer)), answer, [*evidence(signals[clip.clip_id]), np.zeros(3)]])
            for label, row in zip(clip.labels, values, strict=True):
                self.rows[clip.action, label.casefold()].append((clip.video_id, row))

    def features(self, clip: Clip, signals: np.ndarray) -> Features:
        """Clips of the same video are left out: they would tell a dev clip its own answer."""
        totals = np.array([self._total(clip, reason) for reason in clip.reasons])
        clips, size = totals[:, 0], len(clip.reasons)
        frequency = _frequency(totals[:, 1], clips, min(0.75, PRIOR_ANSWERS / size))
        usual = totals[:, 2:] / np.maximum(1, clips)[:, None]
        none_clips, none_answers = self._total(clip, NO_REASON)[:2]
        return Features(
            np.column_stack([evidence(signals), np.full(size, np.log(size)), frequency, usual]),
            signals[0, 3],
            float(_frequency(none_answers, none_clips, PRIOR_NO_REASON)),
            np.minimum(1, clips / ENOUGH_CLIPS),
        )

    def _total(self, clip: Clip, label: str) -> np.ndarray:
        """How many clips offered this label, how many chose it, and the sum of its evidence."""
        rows = self.rows[clip.action, label.casefold()]
        return sum((row for video, row in rows if video != clip.video_id), np.zeros(5))


def _frequency(answers: np.ndarray, clips: np.ndarray, prior: float) -> np.ndarray:
    return logit((answers + PRIOR_CLIPS * prior) / (clips + PRIOR_CLIPS))
