"""The default method: the paper's loop of labelling in order and learning, started from the user's guides.

The guides give each second log odds that the object is shown and of each phase. A Markov chain turns those into soft,
ordered labels. Two classifiers learn from the labels, their logits join the guides', and the loop repeats.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, log_expit, log_softmax

from vidcause.changeit.methods.base import (
    ChangeMethod,
    Checkpoint,
    NotApplicable,
    Scores,
    TrainingSet,
    Weights,
    moments,
    standardise,
)
from vidcause.changeit.methods.guided.chain import posteriors
from vidcause.changeit.methods.guided.discriminant import apply_discriminant, fit_discriminant
from vidcause.changeit.methods.guided.prior import LIMIT, calibrate, centre, prior_logits
from vidcause.changeit.ordering import best_triple

ROUNDS = 5
MIN_VIDEOS = 3  # with fewer, the classifiers learn the scene rather than the change, and the guides stand alone
GUIDE_WEIGHT = 0.4  # of the guides' logits, once there are classifiers
SPREAD = 1.5  # of each classifier's logits
PHASE_EVIDENCE = 0.3  # neighbouring seconds repeat each other, so the chain counts each at this weight
FRAME_WEIGHT = 0.3  # of a second's own probability in its score, which breaks the chain's ties
CLARITY_WEIGHT = 0.06  # the chain favours the first and last seconds of the object; this, its clearest views
CONFIDENCE_PHASE_WEIGHT = 0.3  # the object's presence counts most, since some changes are barely visible


class Guided(ChangeMethod):
    about = "Self-trained, guided by the descriptions"
    learns = True
    needs = ("guidance",)

    @property
    def epochs(self) -> int:
        return ROUNDS

    def fit(self, data: TrainingSet, seed: int) -> Iterator[Checkpoint]:
        if not data.guides:
            raise NotApplicable("it needs phrases or exemplars")
        if len(data.videos) < MIN_VIDEOS:
            yield Checkpoint(lambda: dict(data.guides))
            return
        weights = calibrate(data.videos, data.guides) | moments(data.videos)
        priors = [prior_logits(weights, video)[0] for video in data.videos]
        logits, views = priors, [data.videos, *data.copies]
        for _ in range(ROUNDS):
            labels = posteriors([evidence(video) for video in logits])
            # Unlike equation 8, this weight draws no line, so it discards nothing when every video is relevant.
            trust = [confidence(video) if data.noise_weighting else 1 for video in logits]
            targets = {
                "presence": [np.column_stack([video[:, 0], 1 - video[:, 0]]).clip(0) for video in labels],
                # A video's say grows with the root of its length, since its seconds are not independent.
                "phase": [v[:, 1:] * t / np.sqrt(max(v[:, 1:].sum(), 3)) for v, t in zip(labels, trust, strict=True)],
            }
            for head, target in targets.items():
                pairs = (pair for view in views for pair in zip(view, priors, strict=True))
                rows = (inputs(head, standardise(video, weights), prior) for video, prior in pairs)
                weights[head] = fit_discriminant(rows, target * len(views), SPREAD)
            # Where nearly every second shows the object, the few others are no class to be set against it as an equal.
            absent, shown = np.concatenate(targets["presence"]).sum(0) + 1
            weights["presence"][-1, 1] += max(0, np.log(shown / absent))
            logits = [combine(weights, video, prior) for video, prior in zip(data.videos, priors, strict=True)]
            loss = np.concatenate([-(y * log_probabilities(z)).sum(1) for y, z in zip(labels, logits, strict=True)])
            yield Checkpoint(weights.copy, {"loss": float(loss.mean())})

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        if "phase" in weights:
            prior, clarity = prior_logits(weights, features)
            logits = judged = combine(weights, features, prior)
        else:
            # Split by its own scores, every video seems to show the object somewhere: right for where, not for whether.
            logits, clarity = prior_logits(calibrate([features], weights), features)
            judged, _ = prior_logits(calibrate([features], weights, adapt=False), features)
        [labels] = posteriors([evidence(logits)])
        log_scores = (np.log(labels + 1e-30) + FRAME_WEIGHT * log_probabilities(logits))[:, 1:]
        log_scores[:, ::2] += CLARITY_WEIGHT * (clarity - clarity.max())[:, None]
        return Scores(log_scores, labels.argmax(1), confidence(judged))


def inputs(head: str, rows: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Whether the object is shown is judged across videos; its phase, against the rest of the same video."""
    return rows if head == "presence" else centre(rows, expit(prior[:, 0]) ** 2)


def combine(weights: Weights, features: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Logits as in `prior_logits`. The guides keep their say, so the classifiers cannot drift to another change."""
    rows = standardise(features, weights)
    presence, phases = (apply_discriminant(weights[head], inputs(head, rows, prior)) for head in ("presence", "phase"))
    return GUIDE_WEIGHT * prior + np.column_stack([np.diff(presence), phases]).clip(-LIMIT, LIMIT)


def evidence(logits: np.ndarray) -> np.ndarray:
    """Seconds × labels: the chain's log likelihoods."""
    return np.column_stack([-logits[:, 0], PHASE_EVIDENCE * (log_softmax(logits[:, 1:], axis=1) + np.log(3))])


def log_probabilities(logits: np.ndarray, phase_weight: float = 1) -> np.ndarray:
    """Seconds × labels, each second on its own."""
    phases = log_expit(logits[:, :1]) + phase_weight * log_softmax(logits[:, 1:], axis=1)
    return np.column_stack([log_expit(-logits[:, 0]), phases])


def confidence(logits: np.ndarray) -> float:
    """The geometric mean of equation 12's three factors, each held for three seconds so that no one frame decides."""
    frames = np.pad(log_probabilities(logits, CONFIDENCE_PHASE_WEIGHT)[:, 1:], ((1, 1), (0, 0)), mode="edge")
    held = (frames[:-2] + frames[1:-1] + frames[2:]) / 3
    return float(np.exp(held[best_triple(held), range(3)].mean()))
