"""What the descriptions and exemplars alone say about each second: is the object there, and in which phase?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from vidcause.changeit.methods.base import Guides, Weights
from vidcause.changeit.relevance import otsu_threshold
from vidcause.changeit.similarity import EXEMPLARS, TEXTS, VIDEO_TEXTS, stream, unit

PRESENCE_SLOPE = 3.0  # log odds for a standard deviation of the presence score
PHASE_SLOPE = 0.5  # log odds for a standard deviation of the phase scores
LIMIT = 3.0  # no one frame is trusted beyond this
FAINT = 0.1  # in `Cosines.scale`: a spread below this is noise, and is not stretched to look like a change
SCENES = 0.17  # the variance of a video's unit rows from which it has several scenes
CUTS = 1.45  # the mean step between seconds over the median one, from which it has cuts
KINDS = {"text": TEXTS, "video": VIDEO_TEXTS, "exemplar": EXEMPLARS}


@dataclass(frozen=True)
class Cosines:
    """Of one video's seconds to one kind of guide."""

    phases: np.ndarray  # seconds × 3
    rival: np.ndarray  # what a second must beat to show the object
    edited: float  # from 0 for one continuous shot to 1 for a video that cuts between scenes
    scale: float  # how far the cosines of unrelated phrases differ, which varies with the encoder; 0 for exemplars

    @property
    def presence(self) -> np.ndarray:
        return self.phases.max(1) - self.rival

    @property
    def contrasts(self) -> np.ndarray:
        return self.phases - self.phases.mean(1, keepdims=True)


def measure(guides: Guides, features: np.ndarray) -> dict[str, Cosines]:
    """For each kind of guide that there is."""
    return {kind: _cosines(features, guides, names) for kind, names in KINDS.items() if names[0] in guides}


def calibrate(videos: list[dict[str, Cosines]], adapt: bool = True) -> Weights:
    """For each kind of guide, the threshold and the scales that turn cosines into log odds."""
    weights, floors = {}, {kind: FAINT * np.mean([video[kind].scale for video in videos]) + 1e-6 for kind in videos[0]}
    for kind, floor in floors.items():
        presence = np.concatenate([video[kind].presence for video in videos])
        # Otsu splits even footage that is all object, so a split above the fixed reference is met halfway.
        split = otsu_threshold(presence) or 0
        threshold = min(split, split / 2) if adapt else 0
        weights[f"{kind}_presence"] = np.array([threshold, np.hypot(presence.std(), floor)])
    shown = [expit(presence_odds(weights, video).clip(-LIMIT, LIMIT)) for video in videos]
    for kind, floor in floors.items():
        centred = np.concatenate([centre(v[kind].contrasts, mask) for v, mask in zip(videos, shown, strict=True)])
        weights[f"{kind}_phase"] = np.sqrt(
            np.average(centred**2, 0, np.concatenate(shown)).mean(keepdims=True) + floor**2
        )
    return weights


def prior_logits(weights: Weights, video: dict[str, Cosines]) -> np.ndarray:
    """Seconds × 4: the log odds that the object is shown, then its phases' logits."""
    presence = presence_odds(weights, video).clip(-LIMIT, LIMIT)
    phases = [centre(cosines.contrasts, expit(presence)) / weights[f"{kind}_phase"] for kind, cosines in video.items()]
    pooled = np.clip(PHASE_SLOPE * np.sum(phases, axis=0) / np.sqrt(len(video)), -LIMIT, LIMIT)
    return np.column_stack([presence, pooled]).astype(np.float32)


def presence_odds(weights: Weights, video: dict[str, Cosines]) -> np.ndarray:
    """With no limit."""
    scores = [
        (video[kind].presence - weights[f"{kind}_presence"][0]) / weights[f"{kind}_presence"][1] for kind in video
    ]
    return PRESENCE_SLOPE * np.mean(scores, axis=0)


def centre(rows: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Less their mean over the seconds that show the object.

    Two kitchens differ far more than a full glass and an empty one, and one phrase often outscores another throughout.
    """
    return rows - (shown @ rows / shown.sum()).astype(rows.dtype)


def _cosines(features: np.ndarray, guides: Guides, names: tuple[str, ...]) -> Cosines:
    rows, means = stream(features, guides, names[0]), np.stack([unit(guides[name]).mean(0) for name in names])
    cosines = rows @ means.T
    edited = _edited(rows)
    if names == EXEMPLARS:
        # A frame about as like the exemplars as they are like each other shows the object. None shows the action.
        return Cosines(
            np.insert(cosines, 1, cosines.mean(1), 1), np.full(len(rows), 0.9 * means[0] @ means[1]), edited, 0
        )
    rivals = rows @ unit(guides[names[0].replace("initial", "background")]).T
    return Cosines(cosines, rivals.max(1), edited, float(rivals.std(1).mean()) or float(cosines.std()) or 1)


def _edited(rows: np.ndarray) -> float:
    steps = 1 - np.einsum("td,td->t", rows[1:], rows[:-1])
    scenes = expit((1 - np.square(rows.mean(0)).sum() - SCENES) / 0.02)
    return float(scenes * expit((steps.mean() / max(np.median(steps), 1e-4) - CUTS) / 0.05))
