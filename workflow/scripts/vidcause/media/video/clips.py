"""Copies of a video that any browser plays. Their pictures come from the sampler, so they show what the models see."""

import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

from vidcause.media.video.display import Pictures, upright_size
from vidcause.media.video.drawing import write_video
from vidcause.media.video.ffmpeg import Stretch, add_sound
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import Timeline

LONGEST_SIDE = 1280
MIN_FPS, MAX_FPS = 5, 60


def cut_clip(source: Path, timeline: Timeline, start_s: float, end_s: float, target: Path) -> None:
    """H.264 and AAC in MP4. The times are a player's, as those of captions are."""
    fps = Fraction(min(MAX_FPS, max(MIN_FPS, 1 / timeline.step_s))).limit_denominator(1001)
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch, "picture.mp4")
        write_copy(source, timeline, start_s - timeline.start_s, end_s - start_s, fps, LONGEST_SIDE, picture)
        add_sound(picture, source, target, Stretch(start_s, end_s, can_seek=not timeline.jumps))


def write_copy(
    source: Path, timeline: Timeline, start_s: float, length_s: float, fps: int | Fraction, longest: int, target: Path
) -> None:
    """The picture alone, from `start_s` after the first frame, and at most `longest` pixels a side."""
    moments = start_s + (np.arange(max(1, round(length_s * fps))) + 0.5) / float(fps)

    def pictures() -> Iterator[np.ndarray]:
        convert, size = Pictures(), None
        for frame in read_frames(source, timeline, timeline.on_screen(moments)):
            size = size or _even_size(*upright_size(frame), longest)
            yield convert(frame, size)

    write_video(target, pictures(), fps, "colormatrix=smpte170m")  # or a browser would guess it from the size


def _even_size(width: int, height: int, longest: int) -> tuple[int, int]:
    """As H.264 in browsers needs."""
    scale = min(1, longest / max(width, height))
    return 2 * max(1, int(width * scale / 2)), 2 * max(1, int(height * scale / 2))
