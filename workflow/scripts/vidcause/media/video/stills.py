"""Pictures of chosen seconds, kept in the store so that they outlive the video."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from vidcause.errors import BadVideo
from vidcause.files import atomic
from vidcause.media.video.display import Pictures, upright_size
from vidcause.media.video.frames import read_frames
from vidcause.media.video.isolate import call_each, workers_for
from vidcause.media.video.timeline import Timeline, read_timeline
from vidcause.progress import Progress, log
from vidcause.store.stages import Store
from vidcause.trace import stamp


class Wanted(NamedTuple):
    name: str  # of the video or clip
    key: str
    path: str | None
    seconds: tuple[int, ...]


def read_pictures(
    path: Path, timeline: Timeline, seconds: Sequence[int], longest_edge: int | None = None
) -> Iterator[np.ndarray]:
    """Upright RGB arrays of these ascending seconds: the frames that their features were made of."""
    if seconds[-1] > timeline.duration_s:  # downloaded again since it was encoded, and cut differently
        raise BadVideo(f"shorter than its features: it ends at {timeline.duration_s:.0f} s")
    positions, pictures = np.append(timeline.each_second(), len(timeline.times) - 1), Pictures()
    for frame in read_frames(path, timeline, positions[list(seconds)]):
        width, height = upright_size(frame)
        scale = min(1, longest_edge / max(width, height)) if longest_edge else 1
        yield pictures(frame, (max(1, round(width * scale)), max(1, round(height * scale))))


def save_stills(wanted: Iterable[Wanted], longest_edge: int | None = None) -> dict[str, list[Path]]:
    """Each name's JPEG files. Those of a gone or unreadable video are missing, unless saved before."""
    store = Store("stills", longest_edge=longest_edge)
    files = {item: [store.path(f"{item.key}.{second}", ".jpg") for second in item.seconds] for item in wanted}
    missing: dict[Path, dict[int, Path]] = {}
    for item, pictures in files.items():
        lacking = {second: file for second, file in zip(item.seconds, pictures, strict=True) if not is_whole(file)}
        if lacking and item.path and stamp(item.path):
            missing.setdefault(Path(item.path), {}).update(lacking)
    tasks = [(video, lacking, longest_edge) for video, lacking in missing.items()]
    progress = Progress("Extracting frames", len(tasks))
    for (video, *_), problem in call_each(_save, tasks, workers_for(len(tasks))):
        progress.advance()
        if isinstance(problem, BadVideo):
            log.warning("There are no frames of %s (%s).", video, problem)
    return {item.name: pictures for item, pictures in files.items()}


def is_whole(file: Path) -> bool:
    return file.exists() and file.read_bytes().endswith(b"\xff\xd9")  # JPEG's end marker


def _save(task: tuple[Path, dict[int, Path], int | None]) -> None:
    video, files, longest_edge = task
    seconds = sorted(files)
    for second, picture in zip(seconds, read_pictures(video, read_timeline(video), seconds, longest_edge), strict=True):
        with atomic(files[second]) as partial:
            Image.fromarray(picture).save(partial, "JPEG", quality=80 if longest_edge else 90, optimize=True)
