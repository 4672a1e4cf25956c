"""The logistic regressions: one for reasons and one for "no reason", each with and without labelled clips."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.special import expit, log_expit

from vidcause.whyact.clip import Clip, Decision, Labelled, Signals
from vidcause.whyact.methods.fusion.decide import best_set
from vidcause.whyact.methods.fusion.features import (
    LANGUAGE_MODEL,
    SEEN,
    SEEN_NONE,
    UNSEEN,
    UNSEEN_NONE,
    Experience,
    Regressors,
)
from vidcause.whyact.methods.fusion.logistic import Weights, check_weights, fit_weights, log_odds

FEATURES = {"unseen": UNSEEN, "seen": SEEN, "unseen_none": UNSEEN_NONE, "seen_none": SEEN_NONE}


class Regressions(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    unseen: Weights
    seen: Weights
    unseen_none: Weights
    seen_none: Weights

    def model_post_init(self, _: object) -> None:
        for part, names in FEATURES.items():
            weights = getattr(self, part)
            check_weights(part, weights, [*names, *weights.keys() & {LANGUAGE_MODEL}])

    def probabilities(self, features: Regressors) -> np.ndarray:
        odds = _reason_odds(self.unseen, self.seen, features)
        row, trust = _no_reason_row(features, odds), features.trust.mean()
        none = (1 - trust) * log_odds(self.unseen_none, row) + trust * log_odds(self.seen_none, row)
        return expit(np.append(odds, none))


def fit(dev: Labelled, signals: Mapping[str, Signals]) -> Regressions:
    experience = Experience(dev, signals)
    features = [experience.features(clip, signals[clip.clip_id]) for clip in dev.clips]
    rows, right = [each.reasons for each in features], np.concatenate([answer[:-1] for answer in dev.answers])
    further = rows[0].keys() & {LANGUAGE_MODEL}
    unseen = fit_weights([*UNSEEN, *further], rows, right, np.ones(len(right)))
    seen = fit_weights([*SEEN, *further], rows, right, np.concatenate([each.trust for each in features]))

    def fit_none(names: Sequence[str], clips: list[Regressors], weights: np.ndarray) -> Weights:
        rows = [_no_reason_row(each, _reason_odds(unseen, seen, each)) for each in clips]
        return fit_weights(names, rows, np.array([answer[-1] for answer in dev.answers]), weights)

    inexperienced = [each._replace(trust=0 * each.trust) for each in features]
    return Regressions(
        unseen=unseen,
        seen=seen,
        unseen_none=fit_none(UNSEEN_NONE, inexperienced, np.ones(len(features))),
        seen_none=fit_none(SEEN_NONE, features, np.array([each.trust.mean() for each in features])),
    )


def predict(
    regressions: Regressions,
    dev: Labelled,
    clips: Sequence[Clip],
    signals: Mapping[str, Signals],
    accuracy_weight: float,
) -> list[Decision]:
    """`dev` may be empty. A clip's prediction does not depend on the other `clips`."""
    experience = Experience(dev, signals)
    rows = [regressions.probabilities(experience.features(clip, signals[clip.clip_id])) for clip in clips]
    return [Decision(row, best_set(row, accuracy_weight)) for row in rows]


def _reason_odds(unseen: Weights, seen: Weights, features: Regressors) -> np.ndarray:
    return (1 - features.trust) * log_odds(unseen, features.reasons) + features.trust * log_odds(seen, features.reasons)


def _no_reason_row(features: Regressors, reason_odds: np.ndarray) -> dict[str, float]:
    return features.no_reason | {"all_reasons_wrong": log_expit(-reason_odds).sum()}
