"""What the examples say about each second: kernel ridge regression on their labels, in the shared space.

Every other moment of an example's video is a rival, so a step that only resembles the labelled one scores low.
"""

import numpy as np
from scipy.linalg import solve

from vidcause.changeit.annotations import ACTION
from vidcause.changeit.methods.base import Example, Weights
from vidcause.changeit.methods.guided.completion import PHASES, complete
from vidcause.changeit.methods.guided.context import in_context, smooth
from vidcause.changeit.methods.guided.opinion import Opinion
from vidcause.changeit.methods.guided.space import centred, evenly, shared_space
from vidcause.changeit.ordering import runs

STEPS_IN_ACTION, LONGEST_STEP_S = 8, 8  # the examples' length sets the scale of all smoothing and context
MAX_ROWS = 1200  # of the regression, whose cost grows with their cube
SHARPNESS, RIDGE = 3, 0.5
BLUR = 0.6  # of the likeness, in steps
POSITION, POSITION_REACH = 0.2, 0.3  # the share of its likeness that a second loses, far from the examples' position
EDGE = 0.45  # of the video's highest likeness: seconds above it speak for the phase
GAIN, CLARITY = 12, 10  # log odds, from no likeness to the video's highest
GUESSED_EVIDENCE, GUESSED_CLARITY = -0.1, 0.1  # a state that no example labels stays beside the action
PEAK_VIDEOS, USUAL_PEAK = 16, 0.3  # how many videos show how high a likeness gets; what is assumed without them
LINE, SLOPE = 0.45, 3  # at this share of that height a change is as likely as not; log odds for a factor of e


def learn_examples(examples: list[Example], videos: list[np.ndarray]) -> Weights:
    """At least one example shows the change. `videos` have no labels."""
    labels = [complete(example) for example in examples]
    actions = [(start, stop, len(video)) for video in labels for start, stop in runs(video == ACTION)]
    step = np.median([stop - start for start, stop, _ in actions] or [0]) / STEPS_IN_ACTION
    weights = {
        "space": shared_space(videos + [example.features for example in examples]),
        "step": np.array([np.clip(round(step), 1, LONGEST_STEP_S)]),
        "positions": np.array([(start + stop) / 2 / length for start, stop, length in actions]),
        "examples": np.array([sum(video.any() for video in labels)]),
        "guessed": np.array([phase != ACTION and not any(phase in e.labels for e in examples) for phase in PHASES]),
    }
    parts = [_describe(weights, example.features) for example in examples]
    shares = [smooth(np.eye(4, dtype=np.float32)[video, 1:], weights["step"][0] / 3) for video in labels]
    rows = np.concatenate([described for _, described in parts])
    targets = np.concatenate([share[seconds] for share, (seconds, _) in zip(shares, parts, strict=True)])
    chosen = _choose(rows, targets)
    weights["rows"] = rows = rows[chosen]
    kernel = _kernel(rows, rows) + RIDGE * np.eye(len(rows), dtype=np.float32)
    weights["coefficients"] = solve(kernel, targets[chosen], assume_a="pos")
    peaks = [_likeness(weights, videos[index])[:, 1].max() for index in evenly(len(videos), PEAK_VIDEOS)]
    high = np.array([max([0, *peaks])])  # not a quantile: in a mixed folder, few videos show the change
    weights["peak"] = (high * len(peaks) + USUAL_PEAK * 3) / (len(peaks) + 3)
    return weights


def examples_opinion(weights: Weights, features: np.ndarray) -> Opinion:
    likeness, guessed = _likeness(weights, features), weights["guessed"]
    relative = (likeness / likeness.max(0).clip(0.02)).clip(0)
    phases = np.where(guessed, GUESSED_EVIDENCE, GAIN / weights["step"] ** 0.5 * (relative - EDGE))
    return Opinion(
        evidence=np.column_stack([np.zeros(len(phases)), phases]),
        clarity=CLARITY * np.where(guessed, GUESSED_CLARITY, 1) * (relative - 1),
        odds=SLOPE * np.log(likeness[:, 1].clip(1e-3) / (LINE * weights["peak"])),
        progress=(likeness[:, 2] - likeness[:, 0]) * (not guessed.any()),
        visible=relative.max(1) ** 2,
    )


def _describe(weights: Weights, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One second of each step, and its description."""
    step = int(weights["step"][0])
    seconds = np.arange(min(step, len(features)) // 2, len(features), step)
    return seconds, in_context(smooth(centred(features) @ weights["space"], 0.5 + 0.4 * step)[seconds])


def _choose(rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """At most `MAX_ROWS`: a third each of labelled rows, of their closest rivals and of the rest."""
    if len(rows) <= MAX_ROWS:
        return np.arange(len(rows))
    labelled, rivals = np.flatnonzero(targets.sum(1) > 0.5), np.flatnonzero(targets.sum(1) <= 0.5)
    labelled = labelled[evenly(len(labelled), max(MAX_ROWS // 3, MAX_ROWS - len(rivals)))]
    ranked = rivals[np.argsort(-(rows @ (targets[:, 1] @ rows))[rivals], kind="stable")]
    close, rest = np.split(ranked, [MAX_ROWS // 3])
    return np.concatenate([labelled, close, rest[evenly(len(rest), MAX_ROWS - len(labelled) - len(close))]])


def _kernel(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (rows @ others.T - 1))


def _likeness(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Seconds × phases: near 1 in an example's own intervals, and near 0 in footage unlike them."""
    (seconds, described), times = _describe(weights, features), np.arange(len(features))
    scores = _kernel(described, weights["rows"]) @ weights["coefficients"]
    likeness = np.column_stack([np.interp(times, seconds, phase) for phase in scores.T])
    distance = np.abs(times[:, None] / len(times) - weights["positions"]).min(1, initial=1, keepdims=True)
    prior = 1 - POSITION * (1 - np.exp(-((distance / POSITION_REACH) ** 2)))
    return smooth(likeness, BLUR * weights["step"][0]) * prior
