"""CPU time to get one 224×224 RGB picture a second, against `ffmpeg -vf fps=1`, one thread each."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from timing import best_of, compare, cpu_time, test_data
from vidcause.media.geometry import Geometry
from vidcause.media.seconds import Request, sample_seconds

FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-threads", "1"]
CODECS = {
    "HEVC": "-c:v libx265 -preset veryfast -x265-params log-level=none",
    "VP9": "-c:v libvpx-vp9 -cpu-used 5 -g 150 -crf 40 -b:v 0",
    "AV1": "-c:v libsvtav1 -preset 10 -g 150",
}


def with_ffmpeg(paths: list[Path]) -> None:
    output = ["-vf", "fps=1,scale=224:224", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    for path in paths:
        subprocess.run([*FFMPEG, "-i", path, *output], check=True, stdout=subprocess.DEVNULL)


def with_sampler(paths: list[Path]) -> None:
    for path in paths:
        list(sample_seconds(Request(path, "", (0,), Geometry(224, 224), 8)))


def race(name: str, paths: list[Path]) -> None:
    compare(name, *(best_of(partial(way, paths), clock=cpu_time) for way in (with_ffmpeg, with_sampler)))


def main() -> None:
    originals = sorted((test_data() / "footage/youtube").glob("*.mp4"))
    race("YouTube's H.264, three files", originals)
    with tempfile.TemporaryDirectory() as folder:

        def convert(name: str, source: list, options: str) -> list[Path]:
            target = Path(folder, f"{name}.mp4")
            subprocess.run([*FFMPEG, *source, "-an", *options.split(), target], check=True, capture_output=True)
            return [target]

        # Looped to minutes, so that ffmpeg's start-up hardly counts.
        race("YouTube's H.264, 272 s", convert("long", ["-stream_loop", "5", "-i", originals[0]], "-c copy"))
        for codec, options in CODECS.items():
            [short] = convert(codec, ["-i", originals[1]], options)
            race(f"{codec}, 180 s", convert("long", ["-stream_loop", "11", "-i", short], "-c copy"))


if __name__ == "__main__":
    main()
