"""What one source, the guides or the examples, says about each second of a video."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import softmax


@dataclass(frozen=True)
class Opinion:
    evidence: np.ndarray  # seconds × labels: log likelihoods, for the chain
    clarity: np.ndarray  # seconds × phases: how good a picture of the phase each second is, in log odds
    odds: np.ndarray  # the log odds that the change happens, if this second were its best sign
    progress: np.ndarray  # how much more the second looks like the end state than the initial one
    visible: np.ndarray  # the probability that the object is shown

    @property
    def probabilities(self) -> np.ndarray:
        """Seconds × labels, before any ordering."""
        return softmax(self.evidence, axis=1)

    def __getitem__(self, seconds: slice) -> "Opinion":
        return Opinion(*(getattr(self, field.name)[seconds] for field in fields(self)))


def pool(opinions: Sequence[Opinion], says: Sequence[float]) -> Opinion:
    """The mean, each counting as much as its say."""
    parts = ([getattr(opinion, field.name) for opinion in opinions] for field in fields(Opinion))
    return Opinion(*(np.average(part, 0, says) for part in parts))
