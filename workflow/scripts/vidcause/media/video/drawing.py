"""Writes drawn pictures as a video, with no `ffmpeg` program."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

from vidcause.files import atomic


def write_video(path: Path, pictures: Iterable[np.ndarray], fps: int) -> None:
    """H.264 from RGB arrays. The same pictures give the same bytes, and so the same key in the store."""
    with atomic(path) as partial, av.open(str(partial), "w", "mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=fps, options={"preset": "veryfast", "threads": "1"})
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
