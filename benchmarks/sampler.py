"""CPU time to get one 224×224 RGB picture a second, against `ffmpeg -vf fps=1`, one thread each."""

import os
from functools import partial
from pathlib import Path

from inputs import ffmpeg, footage, looped
from timing import best_of, compare, cpu_time, project
from vidcause.media.geometry import Geometry
from vidcause.media.video.seconds import Request, sample_seconds

CODECS = {
    "HEVC": "-c:v libx265 -preset veryfast -x265-params log-level=none",
    "VP9": "-c:v libvpx-vp9 -cpu-used 5 -g 150 -crf 40 -b:v 0",
    "AV1": "-c:v libsvtav1 -preset 10 -g 150",
}


def with_ffmpeg(paths: list[Path]) -> None:
    for path in paths:
        ffmpeg(
            "-threads", 1, "-i", path, "-vf", "fps=1,scale=224:224", "-f", "rawvideo", "-pix_fmt", "rgb24", os.devnull
        )


def with_sampler(paths: list[Path]) -> None:
    for path in paths:
        list(sample_seconds(Request(path, "", (0,), Geometry(224, 224), 8)))


def race(name: str, *paths: Path) -> None:
    compare(name, *(best_of(partial(way, paths), clock=cpu_time) for way in (with_ffmpeg, with_sampler)))


if __name__ == "__main__":
    originals = footage("youtube")
    race("YouTube's H.264, three files", *originals)
    with project({}):
        # Looped to minutes, so that ffmpeg's start-up hardly counts.
        race("YouTube's H.264, 276 s", looped(originals[-1], 276, Path("long.mp4")))
        for codec, options in CODECS.items():
            ffmpeg("-i", originals[1], "-an", *options.split(), "short.mp4")
            race(f"{codec}, 180 s", looped(Path("short.mp4"), 180, Path("long.mp4")))
