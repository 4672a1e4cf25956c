"""What a method is."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from vidcause.plugins import Method

Weights = dict[str, np.ndarray]
# Rows of embeddings under `initial`, `action`, `end` and `background`; the same under `video_…` for the video
# encoder; and under `exemplar_initial` and `exemplar_end`. Any may be absent.
Guides = dict[str, np.ndarray]


@dataclass(frozen=True)
class Example:
    """A video whose labels teach."""

    features: np.ndarray  # seconds × width
    labels: np.ndarray  # of each second, numbered as in the annotations; all background if the change is not there
    known: frozenset[int]  # the classes that were labelled at all. Any other may hide in the background


@dataclass(frozen=True)
class TrainingSet:
    """All that a method may learn from. No video that it will be scored on is in it."""

    videos: list[np.ndarray]  # seconds × width each, with no labels
    guides: Guides
    weights: np.ndarray  # of each video, by equation 8
    copies: list[list[np.ndarray]] = field(default_factory=list)  # the videos again, once for each augmentation
    examples: list[Example] = field(default_factory=list)
    noise_weighting: bool = True  # whether videos that may lack the change should count less


class NotApplicable(Exception):
    """The category lacks what this method needs. The message says what."""


@dataclass(frozen=True)
class Episode:
    """A stretch of a video that may hold the change once. Its three seconds are chosen from it alone."""

    start: int
    stop: int
    confidence: float
    shown: tuple[bool, bool, bool] = (True, True, True)  # initial, action, end


@dataclass(frozen=True)
class Scores:
    log_scores: np.ndarray  # seconds × (initial, action, end), for equation 9
    labels: np.ndarray  # the likeliest label of each second, numbered as in the annotations
    confidence: float | None = None  # that the video shows the change at all; None leaves it to equation 12
    episodes: tuple[Episode, ...] = ()  # disjoint and in order; with none, the whole video is one
    evidence: np.ndarray | None = None  # seconds × 3 probabilities, before any ordering, if `log_scores` holds some

    @classmethod
    def without_background(cls, log_scores: np.ndarray) -> "Scores":
        return cls(log_scores, 1 + log_scores.argmax(1))


@dataclass(frozen=True)
class Checkpoint:
    weights: Callable[[], Weights]  # a function, since most checkpoints are never looked at
    losses: dict[str, float] = field(default_factory=dict)


class ChangeMethod(Method):
    """Finds a change of state. To add one, extend this class, and name it in the config as `module:Class`."""

    # Of a category: any of "phrases", "exemplars" and "examples", or "guidance" for one of the three.
    # Only a method that needs "action_phrase" is given that phrase when the other two are lacking.
    needs: ClassVar[tuple[str, ...]] = ()
    ignores_labels: ClassVar[bool] = False  # then the examples that show the change are among its `videos` too
    seeded: ClassVar[bool] = False  # whether another seed gives another result
    finds_action: ClassVar[bool] = True
    printed: ClassVar[tuple[float, float | None] | None] = None  # state and action precision in the paper's table 2
    stands_in_for: ClassVar[str] = ""  # what that row is, if it is not this very method

    @property
    def epochs(self) -> int:
        return 1

    @property
    def reports_best_epoch(self) -> bool:
        """Whether each epoch is also scored on the test videos, for a figure that is labelled as optimistic."""
        return False

    def fit(self, data: TrainingSet, seed: int) -> Weights | Iterator[Checkpoint]:
        """Return named arrays, or yield a checkpoint after each epoch, of which the last is the result."""
        return {}

    def score(self, weights: Weights, features: np.ndarray) -> Scores:
        """One video, from the weights and settings alone."""
        raise NotImplementedError


def checkpoints(method: ChangeMethod, data: TrainingSet, seed: int) -> Iterator[Checkpoint]:
    fitted = method.fit(data, seed)
    return iter([Checkpoint(fitted.copy)]) if isinstance(fitted, dict) else fitted


def fit_weights(method: ChangeMethod, data: TrainingSet, seed: int = 0) -> Weights:
    return deque(checkpoints(method, data, seed), maxlen=1)[0].weights()


def moments(videos: list[np.ndarray]) -> Weights:
    """What standardises the features, so that one learning rate suits every encoder."""
    count = sum(map(len, videos))
    mean = np.sum([video.sum(0, dtype=np.float64) for video in videos], axis=0) / count
    variance = np.sum([np.square(video - mean.astype(np.float32)).sum(0) for video in videos], axis=0) / count
    return {"mean": mean.astype(np.float32), "scale": np.sqrt(variance + 1e-8).astype(np.float32)}


def standardise(features: np.ndarray, weights: Weights) -> np.ndarray:
    return (features - weights["mean"]) / weights["scale"]


def require_videos(data: TrainingSet) -> None:
    if not data.videos:
        raise NotApplicable("every video is annotated, so none is left to train on")
