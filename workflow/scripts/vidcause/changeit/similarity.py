"""How much each second looks like the guides."""

from collections.abc import Sequence

import numpy as np

from vidcause.changeit.methods.base import Guides
from vidcause.changeit.sheet import STATES

TEXTS = STATES
VIDEO_TEXTS = tuple(f"video_{state}" for state in STATES)
EXEMPLARS = ("exemplar_initial", "exemplar_end")


def unit(rows: np.ndarray) -> np.ndarray:
    rows = rows.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def stream(features: np.ndarray, guides: Guides, name: str) -> np.ndarray:
    """The part of the features that a guide is comparable with: image features come first, video features last."""
    width = guides[name].shape[1]
    return unit(features[:, -width:] if name.startswith("video_") else features[:, :width])


def similarities(features: np.ndarray, guides: Guides, names: Sequence[str]) -> np.ndarray:
    """Seconds × names: the mean cosine to each name's guides."""
    return stream(features, guides, names[0]) @ np.stack([unit(guides[name]).mean(0) for name in names]).T
