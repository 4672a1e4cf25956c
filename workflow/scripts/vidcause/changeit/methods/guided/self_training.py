"""The paper's loop of labelling in order and learning, started from the user's phrases and exemplars.

The chain turns what the guides say into soft, ordered labels. Two classifiers learn from the labels, one for the
object and one for its phase. Their logits join the guides', and the loop repeats.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from vidcause.changeit.annotations import BACKGROUND
from vidcause.changeit.methods.base import Checkpoint, Example, TrainingSet, Weights, moments
from vidcause.changeit.methods.guided.chain import posteriors
from vidcause.changeit.methods.guided.discriminant import ClassSums
from vidcause.changeit.methods.guided.guides import combine, guides_opinion, opine, origins
from vidcause.changeit.methods.guided.prior import Cosines, calibrate, measure, prior_logits
from vidcause.changeit.methods.guided.sighting import best_sighting

ROUNDS = 4
MIN_VIDEOS = 3  # with fewer, nothing can be told from the scene, and the guides stand alone
HALF_TRUST = 5  # videos of one scene that show the change
MIN_TRUST = 0.25  # below it, no classifier is trained
SPREAD = 1.5  # of each classifier's logits
EXAMPLE_WEIGHT = 3  # against a video that surely shows the change
COVARIANCE_SECONDS = 3000


def self_train(data: TrainingSet, weights: Weights) -> Iterator[Checkpoint]:
    """Adds to `weights`, which hold the guides."""
    videos = data.videos + [example.features for example in data.examples]
    if len(videos) >= MIN_VIDEOS:
        cosines = [measure(weights, video) for video in videos]
        weights |= calibrate(cosines)
        weights["edited"] = np.clip(
            [2 * np.median([kind.edited for video in cosines for kind in video.values()])], 0, 1
        )
        if "text" in cosines[0]:
            weights["best_sighting"] = best_sighting([video["text"] for video in cosines])
        priors = [prior_logits(weights, video) for video in cosines]
        if (trust := _trust(weights, cosines, priors)) >= MIN_TRUST:
            weights |= moments(videos) | {"trust": np.ones(1)}
            for _ in range(ROUNDS):
                loss = _round(data, weights, cosines, priors)
                yield Checkpoint((weights | {"trust": np.array([trust])}).copy, {"loss": loss})
            weights["trust"] = np.array([trust])
    weights["offset"] = _offset(weights, data.examples)


def _trust(weights: Weights, cosines: list[dict[str, Cosines]], priors: list[np.ndarray]) -> float:
    """Cuts set the object apart in a few edited videos. In unedited ones, a few would teach only their scenes."""
    opinions = (opine(weights, video, prior, prior[:, 0]) for video, prior in zip(cosines, priors, strict=True))
    found = sum(expit(opinion.odds.max()) for opinion in opinions)
    return float(max(weights["edited"][0], found**4 / (found**4 + HALF_TRUST**4)))


def _round(data: TrainingSet, weights: Weights, cosines: list[dict[str, Cosines]], priors: list[np.ndarray]) -> float:
    """Labels every video and fits both classifiers. Returns how far the labels were from each second's evidence."""
    seconds = sum(map(len, priors))
    stride = 1 + seconds * (1 + len(data.copies)) // COVARIANCE_SECONDS
    tallies, loss = {"presence": ClassSums(stride), "phase": ClassSums(stride)}, 0.0
    lessons: list[tuple[list[np.ndarray], Example | None]] = [
        *((list(views), None) for views in zip(data.videos, *data.copies, strict=True)),
        *(([example.features], example) for example in data.examples),
    ]
    for (views, example), video, prior in zip(lessons, cosines, priors, strict=True):
        views = [np.asarray(view, np.float32) for view in views]
        logits = combine(weights, views[0], prior)
        opinion = opine(weights, video, logits, logits[:, 0])
        labels = posteriors(opinion.evidence + (_forbidden(example) if example else 0))
        loss -= (labels * np.log(opinion.probabilities + 1e-9)).sum()
        if not example:
            labels = _doubted(labels, prior[:, 0])
        # Unlike equation 8, this weight draws no line, so it discards nothing when every video is relevant.
        say = EXAMPLE_WEIGHT if example else expit(opinion.odds.max() / 2) if data.noise_weighting else 1
        # What the guides take for the object in a `none` video is the background that teaches most.
        mistaken = expit(prior[:, 0]) * (example is not None and not example.labels.any())
        targets = {
            "presence": np.column_stack([labels[:, 0] + EXAMPLE_WEIGHT * mistaken, labels[:, 1:].sum(1)]),
            # A video's say grows with the root of its length, since its seconds are not independent.
            "phase": labels[:, 1:] * say / np.sqrt(max(labels[:, 1:].sum(), 3)),
        }
        for rows in views:
            for head, origin in origins(weights, rows, prior).items():
                tallies[head].add(rows, origin, targets[head])
    weights |= {head: tally.discriminant(weights["scale"], SPREAD) for head, tally in tallies.items()}
    # Where nearly every second shows the object, the few others are no class to be set against it as an equal.
    absent, shown = tallies["presence"].totals + 1
    weights["presence"][-1, 1] += max(0, np.log(shown / absent))
    return float(loss / seconds)


def _doubted(labels: np.ndarray, presence: np.ndarray) -> np.ndarray:
    """The chain bridges a short title or cutaway. Where the guides see no object, that must not be learnt as one."""
    shown = labels[:, 1:] * np.minimum(1, 2 * expit(presence))[:, None]
    return np.column_stack([1 - shown.sum(1), shown]).clip(0)


def _forbidden(example: Example) -> np.ndarray:
    """Seconds × labels: log likelihoods that hold the chain to an example. A phase that it leaves out stays free."""
    allowed = np.eye(4, dtype=bool)[example.labels]
    if example.labels.any():
        allowed[example.labels == BACKGROUND, 1:] = [phase not in example.known for phase in (1, 2, 3)]
    return np.where(allowed, 0, -50)


def _offset(weights: Weights, examples: list[Example]) -> np.ndarray:
    """Moves the line between yes and no towards the examples, and `none` videos, that are on its wrong side."""
    signs = np.array([1 if example.labels.any() else -1 for example in examples])
    odds = np.array([guides_opinion(weights, example.features).odds.max() for example in examples])
    return np.array([signs @ (1 - signs * odds).clip(0) / (len(examples) + 1)])
