"""The usual way to a video's frames: an ffmpeg pipe at 1 fps."""

import subprocess

import numpy as np


def pipe_frames(path: str) -> np.ndarray:
    options = ["-vf", "fps=1,scale=224:224", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", path, *options])
    return np.frombuffer(bytearray(raw), np.uint8).reshape(-1, 224, 224, 3)
