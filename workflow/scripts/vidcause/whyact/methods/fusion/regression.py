"""The logistic regressions: one for reasons and one for "no reason", each with and without labelled clips."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.special import expit, log_expit

from vidcause.whyact.clip import Clip, Decision, Labelled, Signals
from vidcause.whyact.methods.fusion.decide import best_set
from vidcause.whyact.methods.fusion.features import SEEN, SEEN_NONE, UNSEEN, UNSEEN_NONE, Experience, Features

Weights = dict[str, float]  # by feature, and "intercept"
FEATURES = {"unseen": UNSEEN, "seen": SEEN, "unseen_none": UNSEEN_NONE, "seen_none": SEEN_NONE}


class Regressions(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    unseen: Weights
    seen: Weights
    unseen_none: Weights
    seen_none: Weights

    def model_post_init(self, _: object) -> None:
        for part, names in FEATURES.items():
            if set(getattr(self, part)) != {*names, "intercept"}:
                raise ValueError(f"'{part}' needs the weights {', '.join(names)} and intercept")

    def probabilities(self, features: Features) -> np.ndarray:
        odds = _reason_odds(self.unseen, self.seen, features)
        row, trust = _no_reason_row(features, odds), features.trust.mean()
        none = (1 - trust) * _odds(self.unseen_none, row) + trust * _odds(self.seen_none, row)
        return expit(np.append(odds, none))


def fit(dev: Labelled, signals: Mapping[str, Signals]) -> Regressions:
    experience = Experience(dev, signals)
    features = [experience.features(clip, signals[clip.clip_id]) for clip in dev.clips]
    rows, right = [each.reasons for each in features], np.concatenate([answer[:-1] for answer in dev.answers])
    unseen = _fit(UNSEEN, rows, right, np.ones(len(right)))
    seen = _fit(SEEN, rows, right, np.concatenate([each.trust for each in features]))

    def fit_none(names: Sequence[str], clips: list[Features], weights: np.ndarray) -> Weights:
        rows = [_no_reason_row(each, _reason_odds(unseen, seen, each)) for each in clips]
        return _fit(names, rows, np.array([answer[-1] for answer in dev.answers]), weights)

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


def _reason_odds(unseen: Weights, seen: Weights, features: Features) -> np.ndarray:
    return (1 - features.trust) * _odds(unseen, features.reasons) + features.trust * _odds(seen, features.reasons)


def _no_reason_row(features: Features, reason_odds: np.ndarray) -> dict[str, float]:
    return features.no_reason | {"all_reasons_wrong": log_expit(-reason_odds).sum()}


def _odds(weights: Weights, values: Mapping[str, Any]) -> Any:
    return sum(weight if name == "intercept" else weight * values[name] for name, weight in weights.items())


def _fit(names: Sequence[str], clips: Sequence[Mapping[str, Any]], right: np.ndarray, weights: np.ndarray) -> Weights:
    """The penalty acts on standardised features; the result is for the features as they are."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and predicting has no need of it

    rows = np.column_stack([np.hstack([values[name] for values in clips]) for name in names])
    mean, spread = rows.mean(0), np.where(rows.std(0) > 1e-9, rows.std(0), 1)
    # Half an average example of each class keeps the fit finite when a class never occurs.
    standard = np.vstack([(rows - mean) / spread, np.zeros((2, len(names)))])
    found = LogisticRegression(tol=1e-8, max_iter=1000).fit(standard, [*right, False, True], [*weights, 0.5, 0.5])
    slopes = found.coef_[0] / spread
    return dict(zip(names, slopes.tolist(), strict=True)) | {"intercept": float(found.intercept_[0] - slopes @ mean)}
