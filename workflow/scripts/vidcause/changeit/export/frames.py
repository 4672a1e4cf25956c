"""The pictures that the encoder saw, at their full size."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vidcause.errors import BadVideo
from vidcause.media.frames import Pictures, read_frames
from vidcause.media.timeline import Timeline


def read_pictures(path: Path, timeline: Timeline, seconds: Sequence[int]) -> list[np.ndarray]:
    """Upright RGB arrays of these ascending seconds."""
    positions = timeline.each_second()
    if seconds[-1] >= len(positions):  # downloaded again since it was encoded, and cut differently
        raise BadVideo(f"shorter than its features: it ends at {timeline.duration_s:.0f} s")
    return list(map(Pictures(), read_frames(path, timeline, positions[list(seconds)])))
