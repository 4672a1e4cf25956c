"""What the descriptions and exemplars alone say about each second: is the object there, and in which phase?"""

import numpy as np
from scipy.special import expit

from vidcause.changeit.methods.base import Guides, Weights
from vidcause.changeit.relevance import otsu_threshold
from vidcause.changeit.similarity import EXEMPLARS, TEXTS, VIDEO_TEXTS, similarities, stream, unit

PRESENCE_SLOPE = 3.0  # log odds for a standard deviation of the presence score
PHASE_SLOPE = 0.5  # log odds for a standard deviation of the phase scores
LIMIT = 3.0  # no one frame is trusted beyond this
KINDS = {"text": TEXTS, "video": VIDEO_TEXTS, "exemplar": EXEMPLARS}


def calibrate(videos: list[np.ndarray], guides: Guides, adapt: bool = True) -> Weights:
    """The guides, and for each kind of guide the threshold and the scales that turn cosines into log odds."""
    weights = dict(guides)
    raw = {kind: [_raw_scores(video, guides, kind) for video in videos] for kind in _kinds(guides)}
    for kind, scores in raw.items():
        presence = np.concatenate([score for score, _ in scores])
        # Otsu splits even footage that is all object, so a split above the fixed reference is met halfway.
        split = otsu_threshold(presence) or 0
        threshold = min(split, split / 2) if adapt else 0
        weights[f"{kind}_presence"] = np.array([threshold, presence.std() + 1e-6])
    presences = (_presence(weights, {kind: raw[kind][n][0] for kind in raw}) for n in range(len(videos)))
    shown = [expit(presence.clip(-LIMIT, LIMIT)) for presence in presences]
    for kind, scores in raw.items():
        centred = np.concatenate([centre(phases, mask) for (_, phases), mask in zip(scores, shown, strict=True)])
        weights[f"{kind}_phase"] = np.sqrt(np.average(centred**2, 0, np.concatenate(shown)).mean(keepdims=True)) + 1e-6
    return weights


def prior_logits(weights: Weights, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Seconds × 4: the log odds that the object is shown, then its phases' logits. And those log odds with no limit."""
    raw = {kind: _raw_scores(features, weights, kind) for kind in _kinds(weights)}
    clarity = _presence(weights, {kind: scores[0] for kind, scores in raw.items()})
    presence = clarity.clip(-LIMIT, LIMIT)
    phases = np.sum([centre(raw[kind][1], expit(presence)) / weights[f"{kind}_phase"] for kind in raw], axis=0)
    phases = np.clip(PHASE_SLOPE * phases / np.sqrt(len(raw)), -LIMIT, LIMIT)
    return np.column_stack([presence, phases]).astype(np.float32), clarity


def centre(rows: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Less their mean over the seconds that show the object.

    Two kitchens differ far more than a full glass and an empty one, and one phrase often outscores another throughout.
    """
    return rows - (shown @ rows / shown.sum()).astype(rows.dtype)


def _kinds(guides: Guides) -> list[str]:
    return [kind for kind, names in KINDS.items() if names[0] in guides]


def _presence(weights: Weights, raw: dict[str, np.ndarray]) -> np.ndarray:
    scores = [(raw[kind] - weights[f"{kind}_presence"][0]) / weights[f"{kind}_presence"][1] for kind in raw]
    return PRESENCE_SLOPE * np.mean(scores, axis=0)


def _raw_scores(features: np.ndarray, guides: Guides, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """A presence score that is above 0 where the object is plain to see, and the three phases' scores."""
    names = KINDS[kind]
    cosines = similarities(features, guides, names)
    if kind == "exemplar":
        # A frame about as like the exemplars as they are like each other shows the object. None shows the action.
        initial, end = (unit(guides[name]).mean(0) for name in names)
        return cosines.max(1) - 0.9 * initial @ end, np.outer(cosines[:, 0] - cosines[:, 1], [1, 0, -1])
    background = names[0].replace("initial", "background")
    rival = (stream(features, guides, background) @ unit(guides[background]).T).max(1)
    return cosines.max(1) - rival, cosines - cosines.mean(1, keepdims=True)
