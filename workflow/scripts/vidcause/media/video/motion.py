"""WhyAct's motion filter (section 3.2): footage whose sampled frames look alike is static."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from vidcause.media.video.display import Pictures, upright_size
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import Timeline

FLAT_DEVIATION = 0.5  # grey levels: what compression leaves in a blank frame


def score_span(path: Path, timeline: Timeline, frame_step: int, start_s: float, end_s: float) -> float | None:
    """The median correlation of each sampled frame with the next: 1 is static. None if there is no pair of frames.

    Spans are on a player's clock, as captions are.
    """
    first, stop = np.searchsorted(timeline.times, np.array([start_s, end_s]) - timeline.start_s - 1e-6)
    positions = np.arange(first, stop, frame_step)
    return median_correlation(_grey_frames(path, timeline, positions)) if len(positions) > 1 else None


def median_correlation(frames: Iterable[np.ndarray]) -> float:
    """Pairs with no correlation are left out. If no other is left, nothing was seen to move."""
    values = [value for pair in pairwise(frames) if (value := correlation(*pair)) is not None]
    return median(values) if values else 1.0


def correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    """Pearson's, of two grey frames. Two blank frames count as alike; a blank one and a picture have none."""
    (mean_1, deviation_1), (mean_2, deviation_2) = ([v.item() for v in cv2.meanStdDev(f)] for f in (first, second))
    if min(deviation_1, deviation_2) < FLAT_DEVIATION:
        return 1.0 if max(deviation_1, deviation_2) < FLAT_DEVIATION else None
    # From the variance of the difference, which OpenCV sums without a copy of either frame.
    spread = cv2.norm(first, second, cv2.NORM_L2SQR) / first.size - (mean_1 - mean_2) ** 2
    return max(-1.0, min(1.0, (deviation_1**2 + deviation_2**2 - spread) / (2 * deviation_1 * deviation_2)))


def _grey_frames(path: Path, timeline: Timeline, positions: np.ndarray) -> Iterator[np.ndarray]:
    cv2.setNumThreads(1)  # videos are scored side by side instead
    pictures, size = Pictures(), None
    for frame in read_frames(path, timeline, positions):
        size = size or upright_size(frame)  # a stream may change its size midway
        yield cv2.cvtColor(pictures(frame, size), cv2.COLOR_RGB2GRAY)
