"""What a decoding worker does for the encoder: one picture a second, and its augmented copies."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from vidcause.media.geometry import Geometry
from vidcause.media.video.augment import Augmentation
from vidcause.media.video.display import Frame, Pictures, upright_size
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import read_timeline


@dataclass(frozen=True)
class Request:
    path: Path
    key: str
    copies: tuple[int, ...]  # 0 is the plain video
    geometry: Geometry
    batch_size: int


def sample_seconds(request: Request) -> Iterator[tuple[int, np.ndarray]]:
    """Batches of pictures, each with its copy's number. One decode serves all copies."""
    cv2.setNumThreads(1)
    geometry, plain, larger = request.geometry, Pictures(), Pictures()
    augmentations = {copy: Augmentation.draw(request.key, copy) for copy in request.copies if copy}

    def views(frame: Frame) -> dict[int, np.ndarray]:
        width, height = upright_size(frame)
        found = {0: geometry.crop(plain(frame, geometry.scaled(width, height)))} if 0 in request.copies else {}
        if augmentations:  # undistorted, and large enough to lose no detail to the crop
            scale = 1.25 * (geometry.shortest_edge or max(geometry.width, geometry.height)) / min(width, height)
            picture = larger(frame, (round(width * scale), round(height * scale)))
            found |= {copy: geometry.fit(change.apply(picture)) for copy, change in augmentations.items()}
        return found

    timeline = read_timeline(request.path)
    seconds = map(views, read_frames(request.path, timeline, timeline.each_second()))
    while batch := list(islice(seconds, request.batch_size)):
        for copy in request.copies:
            yield copy, np.stack([second[copy] for second in batch])
