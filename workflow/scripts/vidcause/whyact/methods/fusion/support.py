"""Says "no reason" when a list does not fit what was said.

The regressions weigh a clip's reasons against each other, so even of absurd ones they would choose the least absurd.
Support is absolute: it judges each reason alone.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.special import expit

from vidcause.whyact.clip import Clip, Decision, Labelled, Signals
from vidcause.whyact.methods.fusion.logistic import Weights, check_weights, fit_weights, log_odds

FEATURES = ("entailment", "similarity")
LEAST_PERCENTILE = 2  # of the dev clips that have a reason, this many in 100 would be wrongly refused one


class Support(BaseModel):
    """The log-odds that a reason is right, from how a text bears on that reason alone."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    weights: Weights
    least: float  # what the transcript must give a list's best reason

    def model_post_init(self, _: object) -> None:
        check_weights("support", self.weights, FEATURES)

    def refusal(self, signals: Signals) -> Decision | None:
        """If no reason fits. Where the speaker says why, one must be more likely than not from those words."""
        odds = log_odds(self.weights, signals)
        fits = odds.max() >= self.least
        if signals["is_stated"].any():
            odds = log_odds(self.weights, {name: signals[f"quote_{name}"] for name in FEATURES})
            fits = odds.max() >= 0
        if fits:
            return None
        return Decision(expit(np.append(odds, -odds.max())), np.arange(len(odds) + 1) == len(odds))


def fit_support(dev: Labelled, signals: Mapping[str, Signals]) -> Support:
    rows, right = [signals[clip.clip_id] for clip in dev.clips], np.concatenate([a[:-1] for a in dev.answers])
    weights = fit_weights(FEATURES, rows, right, np.ones(len(right)))
    best = [log_odds(weights, row).max() for row, answer in zip(rows, dev.answers, strict=True) if answer[:-1].any()]
    return Support(weights=weights, least=min(0, float(np.percentile(best or [0], LEAST_PERCENTILE))))


def checked(
    support: Support, dev: Labelled, clips: Sequence[Clip], signals: Mapping[str, Signals], decisions: list[Decision]
) -> list[Decision]:
    """A list that annotators have used is left to their labels, since they also choose what is only shown."""
    used = {(clip.action, reason.casefold()) for clip in dev.clips for reason in clip.reasons}

    def check(clip: Clip, decision: Decision) -> Decision:
        is_new = all((clip.action, reason.casefold()) not in used for reason in clip.reasons)
        return (support.refusal(signals[clip.clip_id]) if is_new else None) or decision

    return list(map(check, clips, decisions))
