"""Writes drawn pictures as a video, with no `ffmpeg` program."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from vidcause.files import atomic

AVX_512 = 13  # OpenCV's number for that feature of a processor


def write_video(path: Path, pictures: Iterable[np.ndarray], fps: int | Fraction, *x264_settings: str) -> None:
    """H.264 from RGB arrays. The same pictures give the same bytes, and so the same key in the store."""
    # With AVX-512, x264's bytes can differ from one run to the next. Every such processor has AVX2 too.
    settings = [*x264_settings, *["asm=AVX2"] * cv2.checkHardwareSupport(AVX_512)]
    options = {"preset": "veryfast", "threads": "1"} | ({"x264-params": ":".join(settings)} if settings else {})
    with atomic(path) as partial, av.open(str(partial), "w", "mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=fps, options=options)
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
