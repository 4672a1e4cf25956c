"""Chooses a clip's set of labels from their probabilities."""

import numpy as np


def best_set(probabilities: np.ndarray, accuracy_weight: float) -> np.ndarray:
    """The labels with the highest expected F1 + `accuracy_weight` × accuracy. The last label is "no reason".

    The truth is "no reason" alone, or else at least one of the reasons, which are otherwise independent.
    The best set of k reasons is then the k likeliest, so only one set of each size is weighed.
    """
    reasons, none = probabilities[:-1], probabilities[-1]
    order = np.argsort(-reasons, kind="stable")
    ranked = reasons[order]
    some = 1 - _count_distribution(ranked)[0]
    gain = (2 * probabilities - 1) * accuracy_weight / len(probabilities)  # in accuracy, for choosing each label
    utilities = [none + gain[-1]]
    for size in range(1, len(reasons) + 1):
        hits, misses = _count_distribution(ranked[:size]), _count_distribution(ranked[size:])
        hit_counts, miss_counts = np.ogrid[: len(hits), : len(misses)]
        f1 = hits @ (2 * hit_counts / (size + hit_counts + miss_counts)) @ misses
        utilities.append((1 - none) * f1 / max(some, 1e-12) + gain[order[:size]].sum())
    size = int(np.argmax(utilities))
    chosen = np.zeros(len(probabilities), bool)
    chosen[order[:size] if size else -1] = True
    return chosen


def _count_distribution(probabilities: np.ndarray) -> np.ndarray:
    """The chance that 0, 1, 2 … of these independent events happen."""
    distribution = np.ones(1)
    for probability in probabilities:
        distribution = np.convolve(distribution, [1 - probability, probability])
    return distribution
