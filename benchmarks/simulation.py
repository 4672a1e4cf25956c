"""Simulated features and descriptions for given label sequences. No pixels are involved.

A second's features are its label's direction, on top of the video's own look, the shot's look and noise. Background
shots now and then look like the object, and the descriptions point only roughly along the true directions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vidcause.changeit.annotations import BACKGROUND
from vidcause.media.encoders.base import Encoder

SHOT_S = 8
WIDTH = 768  # of `SimulatedEncoder`


@dataclass(frozen=True)
class World:
    common: np.ndarray  # what every frame shares
    presence: np.ndarray  # the object, in any state
    phases: np.ndarray  # initial, action, end
    clutter: np.ndarray  # kinds of background that recur across videos
    guides: dict[str, np.ndarray]


def changeit_lengths(count: int, rng: np.random.Generator) -> np.ndarray:
    """Like the published ones: 276 s on average, one in seven under a minute, none over 15 minutes."""
    lengths = rng.gamma(1.45, 215, 2 * count)
    return lengths[(lengths >= 6) & (lengths <= 900)][:count].astype(int)


def directions(rng: np.random.Generator, count: int, width: int) -> np.ndarray:
    return rng.standard_normal((count, width), np.float32) / np.float32(np.sqrt(width))


def make_world(rng: np.random.Generator, width: int = 64, vagueness: float = 3.5) -> World:
    common, presence, *rest = directions(rng, 17, width)
    phases, clutter = np.stack(rest[:3]), np.stack(rest[3:])
    guides = {
        name: (presence + 0.5 * phase + 0.5 * vagueness * directions(rng, 1, width))
        for name, phase in zip(("initial", "action", "end"), phases, strict=True)
    }
    guides["background"] = clutter + vagueness * directions(rng, len(clutter), width)
    return World(common, presence, phases, clutter, guides)


class SimulatedEncoder(Encoder):
    """Gives the workflow the guides of the world with seed 0. Its features are planted, so it sees no picture."""

    def embed_pictures(self, pictures: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """One phrase for each phase, then the background's."""
        return np.vstack([*make_world(np.random.default_rng(0), WIDTH).guides.values()])


def simulate(world: World, labels: np.ndarray, rng: np.random.Generator, contrast: float = 0.3) -> np.ndarray:
    length, width = len(labels), len(world.common)
    # Cuts fall anywhere: some changes of label have one, and most cuts change no label.
    cuts = (rng.random(length) < 1 / SHOT_S) | ((np.diff(labels, prepend=labels[0]) != 0) & (rng.random(length) < 0.5))
    shot = cuts.cumsum()
    shots = shot[-1] + 1
    shown = (labels != BACKGROUND)[:, None]
    lookalike = (rng.random(shots) < 0.25) * rng.random(shots)
    background = 0.6 * world.clutter[rng.integers(len(world.clutter), size=shots)] + 0.5 * np.outer(
        lookalike, world.presence
    )
    size = rng.uniform(0.5, 1.2, shots)[shot, None]  # how much of the frame the object fills
    foreground = size * (0.5 * world.presence + contrast * world.phases[labels - 1])
    nuisance = (
        0.9 * directions(rng, 1, width)
        + 0.8 * directions(rng, shots, width)[shot]
        + 0.4 * directions(rng, length, width)
    )
    return (1.5 * world.common + np.where(shown, foreground, background[shot]) + nuisance).astype(np.float16)
