"""Small pictures of chosen seconds, kept in the store, so that they outlive both the report and the video."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from vidcause import job
from vidcause.cores import job_cores
from vidcause.errors import BadVideo
from vidcause.files import atomic, stamp
from vidcause.media.frames import Pictures, read_frames, upright_size
from vidcause.media.isolate import call_each
from vidcause.media.timeline import read_timeline
from vidcause.report import FRAMES_VERSION
from vidcause.store import Store, write_manifest

LONGEST_EDGE = 320


class Wanted(NamedTuple):
    name: str  # of the video or clip, in the manifest
    key: str
    path: str | None
    seconds: tuple[int, ...]


def _save(task: tuple[Path, dict[int, Path]]) -> None:
    """Second t is the frame that its features were made of."""
    video, files = task
    timeline, pictures, seconds = read_timeline(video), Pictures(), sorted(files)
    positions = np.append(timeline.each_second(), len(timeline.times) - 1).take(seconds, mode="clip")
    for second, frame in zip(seconds, read_frames(video, timeline, positions), strict=True):
        width, height = upright_size(frame)
        scale = min(1, LONGEST_EDGE / max(width, height))
        picture = pictures(frame, (max(1, round(width * scale)), max(1, round(height * scale))))
        with atomic(files[second]) as partial:
            Image.fromarray(picture).save(partial, "JPEG", quality=80, optimize=True)


def write_stills(manifest: Path, wanted: Iterable[Wanted], plan_round: int) -> None:
    """The manifest gives each name a file for each of its seconds, or null where the video is gone or unreadable."""
    store = Store("stills", version=FRAMES_VERSION, longest_edge=LONGEST_EDGE)
    files = {item: [store.path(f"{item.key}.{second}", ".jpg") for second in item.seconds] for item in wanted}
    tasks: dict[Path, dict[int, Path]] = {}
    for item, pictures in files.items():
        missing = {second: file for second, file in zip(item.seconds, pictures, strict=True) if not _is_whole(file)}
        if missing and item.path and stamp(item.path):
            tasks.setdefault(Path(item.path), {}).update(missing)
    progress = job.Progress("Extracting frames", len(tasks))
    for (video, _), problem in call_each(_save, tasks.items(), min(job_cores(), 1 + len(tasks) // 16)):
        progress.advance()
        if isinstance(problem, BadVideo):
            job.log.warning("The report has no frames of %s (%s).", video, problem)
    frames = {item.name: [file if _is_whole(file) else None for file in pictures] for item, pictures in files.items()}
    # The videos are vouched for too, so that the pages follow when one is deleted or comes back.
    videos = [Path(item.path) for item in files if item.path]
    stills = [file for pictures in files.values() for file in pictures]
    write_manifest(manifest, [*stills, *videos], round=plan_round, frames=frames)


def _is_whole(file: Path) -> bool:
    return file.exists() and file.read_bytes().endswith(b"\xff\xd9")  # JPEG's end marker
