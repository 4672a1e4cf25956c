"""Logistic regression on named features."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Weights = dict[str, float]  # by feature, and "intercept"


def check_weights(part: str, weights: Weights, names: Sequence[str]) -> None:
    if set(weights) != {*names, "intercept"}:
        raise ValueError(f"'{part}' needs the weights {', '.join(names)} and intercept")


def log_odds(weights: Weights, values: Mapping[str, Any]) -> Any:
    return sum(weight if name == "intercept" else weight * values[name] for name, weight in weights.items())


def fit_weights(
    names: Sequence[str], clips: Sequence[Mapping[str, Any]], right: np.ndarray, weights: np.ndarray
) -> Weights:
    """The penalty acts on standardised features; the result is for the features as they are."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and predicting has no need of it

    rows = np.column_stack([np.hstack([values[name] for values in clips]) for name in names])
    mean, spread = rows.mean(0), np.where(rows.std(0) > 1e-9, rows.std(0), 1)
    # Half an average example of each class keeps the fit finite when a class never occurs.
    standard = np.vstack([(rows - mean) / spread, np.zeros((2, len(names)))])
    found = LogisticRegression(tol=1e-8, max_iter=1000).fit(standard, [*right, False, True], [*weights, 0.5, 0.5])
    slopes = found.coef_[0] / spread
    return dict(zip(names, slopes.tolist(), strict=True)) | {"intercept": float(found.intercept_[0] - slopes @ mean)}
