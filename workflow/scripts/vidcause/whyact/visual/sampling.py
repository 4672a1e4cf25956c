"""What a decoding worker does: the pictures of one clip, from its whole video."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from vidcause.errors import BadVideo
from vidcause.media.geometry import Geometry
from vidcause.media.video.display import Frame, Pictures, upright_size
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import Timeline, read_timeline

SLACK_S = 3  # a last caption may outlast the picture
ENLARGED_EDGE = 480  # the least that DETR learnt from. Enlarging a picture further adds time and no detail


@dataclass(frozen=True)
class Uncropped:
    """A detector's size: the whole picture, undistorted."""

    shortest_edge: int
    longest_edge: int

    def scaled(self, width: int, height: int) -> tuple[int, int]:
        shortest = min(self.shortest_edge, max(min(width, height), ENLARGED_EDGE))
        scale = min(shortest / min(width, height), self.longest_edge / max(width, height))
        return round(width * scale), round(height * scale)

    def crop(self, picture: np.ndarray) -> np.ndarray:
        return picture


@dataclass(frozen=True)
class Sampling:
    geometry: Geometry | Uncropped
    step_s: float
    batch_size: int


@dataclass(frozen=True)
class Cut:
    video: Path
    span_s: tuple[float, float] | None  # None is the whole file
    sampling: Sampling
    target: Path


def positions(timeline: Timeline, span_s: tuple[float, float] | None, step_s: float) -> np.ndarray:
    """The frame on screen half a second into the span and each step after. Even the shortest span has one."""
    length_s = timeline.start_s + timeline.duration_s  # spans are on a player's clock
    start_s, end_s = span_s or (timeline.start_s, length_s)
    if start_s >= length_s or end_s > length_s + SLACK_S:
        raise BadVideo(f"video too short: it has {length_s:.0f} s, and the clip ends at {end_s:.0f} s")
    end_s = min(end_s, length_s)
    moments = np.arange(start_s + min(0.5, (end_s - start_s) / 2), end_s, step_s)
    return timeline.on_screen(moments - timeline.start_s)


def sample_cut(cut: Cut) -> Iterator[np.ndarray]:
    timeline, pictures, geometry = read_timeline(cut.video), Pictures(), cut.sampling.geometry
    frames = read_frames(cut.video, timeline, positions(timeline, cut.span_s, cut.sampling.step_s))

    def fitted(frame: Frame) -> np.ndarray:
        return geometry.crop(pictures(frame, geometry.scaled(*upright_size(frame))))

    sized = map(fitted, frames)
    while batch := list(islice(sized, cut.sampling.batch_size)):
        yield np.stack(batch)
