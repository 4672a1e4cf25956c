"""From a clip's signals, and the labelled clips of its action, to the inputs of the regressions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from vidcause.whyact.clip import NO_REASON, Clip, Labelled, Signals

# The features of each regression. "Seen" ones are for an action that has labelled clips, and "none" for "no reason".
EVIDENCE = ("choice", "entailment", "similarity")
UNSEEN = (*EVIDENCE, "log_reasons")
SEEN = (*UNSEEN, "frequency", *(f"usual_{name}" for name in EVIDENCE))
UNSEEN_NONE = ("no_answer", "all_reasons_wrong")
SEEN_NONE = (*UNSEEN_NONE, "frequency")
LANGUAGE_MODEL = "language_model"  # a further feature of the reasons, where the user has named one

RELATIVE = ("choice", "similarity")  # they mean something only against the clip's other reasons
# A frequency starts from this many imagined clips, which have about the published dev set's average answers.
PRIOR_CLIPS, PRIOR_ANSWERS, PRIOR_NO_REASON = 4, 1.5, 0.07
ENOUGH_CLIPS = 5


class Regressors(NamedTuple):
    reasons: Signals  # each of SEEN
    no_reason: dict[str, float]  # each of SEEN_NONE that does not depend on the reasons' regressions
    trust: np.ndarray  # in the labels, for each reason: from 0 with no labelled clip to 1 with ENOUGH_CLIPS


class Sample(NamedTuple):
    """One label of one labelled clip."""

    video_id: str
    is_right: bool
    evidence: dict[str, float]


def evidence(signals: Signals) -> dict[str, np.ndarray]:
    return {name: signals[name] - signals[name].mean() * (name in RELATIVE) for name in EVIDENCE}


class Experience:
    """What the labelled clips tell about each reason of each action."""

    def __init__(self, labelled: Labelled, signals: Mapping[str, Signals]) -> None:
        self.samples: dict[tuple[str, str], list[Sample]] = defaultdict(list)
        for clip, answer in zip(labelled.clips, labelled.answers, strict=True):
            rows = evidence(signals[clip.clip_id])
            for index, label in enumerate(clip.labels):
                own = {} if label == NO_REASON else {name: float(row[index]) for name, row in rows.items()}
                self.samples[clip.action, label.casefold()].append(Sample(clip.video_id, bool(answer[index]), own))

    def features(self, clip: Clip, signals: Signals) -> Regressors:
        size, known = len(clip.reasons), [self._known(clip, reason) for reason in clip.reasons]
        reasons = evidence(signals) | {
            "log_reasons": np.full(size, np.log(size)),
            "frequency": np.array([_frequency(samples, min(0.75, PRIOR_ANSWERS / size)) for samples in known]),
            **{f"usual_{name}": np.array([_usual(samples, name) for samples in known]) for name in EVIDENCE},
            **{name: signals[name] for name in signals.keys() & {LANGUAGE_MODEL}},
        }
        no_reason = {
            "no_answer": signals["no_answer"][0],
            "frequency": _frequency(self._known(clip, NO_REASON), PRIOR_NO_REASON),
        }
        return Regressors(reasons, no_reason, np.minimum(1, np.array(list(map(len, known))) / ENOUGH_CLIPS))

    def _known(self, clip: Clip, label: str) -> list[Sample]:
        """Clips of the same video are left out: they would tell a dev clip its own answer."""
        return [sample for sample in self.samples[clip.action, label.casefold()] if sample.video_id != clip.video_id]


def _frequency(samples: list[Sample], prior: float) -> float:
    """The log-odds that the label is right."""
    right = sum(sample.is_right for sample in samples)
    return float(logit((right + PRIOR_CLIPS * prior) / (len(samples) + PRIOR_CLIPS)))


def _usual(samples: list[Sample], name: str) -> float:
    return sum(sample.evidence[name] for sample in samples) / max(1, len(samples))
