"""What anyone would try first with a few examples or a phrase. A method that does not beat these has added nothing."""

import numpy as np

from vidcause.changeit.annotations import ACTION, END, INITIAL
from vidcause.changeit.methods.base import ChangeMethod, NotApplicable, Scores, TrainingSet, Weights
from vidcause.changeit.similarity import similarities, unit

SMOOTHING_S = 2


class ExampleCosine(ChangeMethod):
    about = "Cosine to the examples' mean, smoothed"
    is_baseline = True
    needs = ("examples",)

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        means = {
            label: [unit(e.features[e.labels == label]).mean(0) for e in data.examples if label in e.labels]
            for label in (INITIAL, ACTION, END)
        }
        return {str(label): unit(np.mean(rows, 0)) for label, rows in means.items() if rows}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        rows = unit(features)
        return from_cosines({int(label): smoothed(rows @ mean) for label, mean in weights.items()})


class ExamplePosition(ChangeMethod):
    about = "Always where it is in the examples, as a share of the length"
    is_baseline = is_trivial = True
    needs = ("examples",)

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        """The middle and the size of each class."""
        weights = {}
        for label in (INITIAL, ACTION, END):
            shown = [(np.flatnonzero(e.labels == label), len(e.labels)) for e in data.examples if label in e.labels]
            if shown:
                weights[str(label)] = np.mean([np.array([at.mean() + 0.5, len(at)]) / n for at, n in shown], 0)
        return weights

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        shares = (np.arange(len(features)) + 0.5) / len(features)
        distances = {int(label): np.abs(shares - middle) for label, (middle, _) in weights.items()}
        inside = {int(label): distances[int(label)] <= size / 2 for label, (_, size) in weights.items()}
        return completed({label: -distance for label, distance in distances.items()}, inside, confidence=0.5)


class ActionPhrase(ChangeMethod):
    about = "The second most like the action's phrase"
    is_baseline = True
    needs = ("action_phrase",)

    def fit(self, data: TrainingSet, seed: int) -> Weights:
        if "action" not in data.guides:
            raise NotApplicable("it needs descriptions, and an encoder that reads text")
        return {"action": data.guides["action"]}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        return from_cosines({ACTION: similarities(features, weights, ["action"])[:, 0]})


def smoothed(values: np.ndarray) -> np.ndarray:
    radius = 3 * SMOOTHING_S
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / SMOOTHING_S) ** 2)
    return np.convolve(np.pad(values, radius, mode="symmetric"), kernel / kernel.sum(), mode="valid")


def from_cosines(cosines: dict[int, np.ndarray]) -> Scores:
    """A class lasts while its cosine is nearer to its highest than to its usual one."""
    inside = {label: values >= (values.max() + np.median(values)) / 2 for label, values in cosines.items()}
    best = np.mean([values.max() for values in cosines.values()])
    return completed({label: values - 1 for label, values in cosines.items()}, inside, (1 + best) / 2)


def completed(known: dict[int, np.ndarray], inside: dict[int, np.ndarray], confidence: float) -> Scores:
    """From the log scores and the seconds of some classes. A state without any is put just beside the action."""
    length = len(next(iter(known.values())))
    log_scores, labels = np.zeros((length, 3)), np.zeros(length, int)
    for label, values in known.items():
        log_scores[:, label - 1] = values
    for label in sorted(known, key=lambda label: label == ACTION):
        labels[inside[label]] = label
    if ACTION in known:
        peak, outside = 1 + known[ACTION][1:-1].argmax(), np.flatnonzero(labels != ACTION)
        beside = {INITIAL: outside[outside < peak].max(initial=0), END: outside[outside > peak].min(initial=length - 1)}
        for label in beside.keys() - known.keys():
            log_scores[:, label - 1] = -np.abs(np.arange(length) - beside[label])
    return Scores(log_scores, labels, float(np.clip(confidence, 0, 1)))
