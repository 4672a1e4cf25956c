"""Saves the three predicted frames of each of a category's videos in the store."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from PIL import Image

from vidcause import job
from vidcause.changeit.export import VERSION
from vidcause.changeit.export.frames import read_pictures
from vidcause.changeit.sheet import STATES
from vidcause.cores import job_cores
from vidcause.errors import BadVideo
from vidcause.files import atomic
from vidcause.media.isolate import call_each
from vidcause.media.timeline import read_timeline
from vidcause.store import Store, write_manifest

DELETED = "video file deleted"


class Task(NamedTuple):
    video_id: str
    path: Path
    frames: dict[int, Path]  # by second


def is_picture(file: Path) -> bool:
    try:
        with Image.open(file) as image:
            image.draft("L", (1, 1))  # reads all of a JPEG, and decodes an eighth
            image.load()
    except OSError:
        return False
    return True


def save_frames(task: Task) -> None:
    pictures = read_pictures(task.path, read_timeline(task.path), list(task.frames))
    for file, picture in zip(task.frames.values(), pictures, strict=True):
        with atomic(file) as partial:
            Image.fromarray(picture).save(partial, "JPEG", quality=90)


def main(videos: Path, predictions: Path, export_round: int, out: Path) -> None:
    answers = pd.read_parquet(predictions, filters=[("seed", "==", 0)])
    store, frames, tasks, left_out, awaited = Store("frames", version=VERSION), {}, [], {}, []
    for video in answers.merge(pd.read_parquet(videos), on="video_id").to_dict("records"):
        name, seconds = video["video_id"], [video[f"{state}_s"] for state in STATES]
        frames[name] = [store.path(f"{video['key']}_{second}", ".jpg") for second in seconds]
        if all(map(is_picture, frames[name])):
            continue
        if isinstance(video["path"], str) and Path(video["path"]).exists():
            tasks.append(Task(name, Path(video["path"]), dict(zip(seconds, frames[name], strict=True))))
        else:
            left_out[name] = DELETED
            awaited += [Path(video["path"])] if isinstance(video["path"], str) else []

    progress = job.Progress(f"{videos.parent.name}, saving frames", len(tasks))
    for task, problem in call_each(save_frames, tasks, min(job_cores(), 1 + len(tasks) // 16)):
        if isinstance(problem, BadVideo):
            left_out[task.video_id] = str(problem)
        progress.advance()
    for name, reason in left_out.items():
        job.log.warning("%s: '%s' is left out (%s).", videos.parent.name, name, reason)
        del frames[name]
    files = [file for triplet in frames.values() for file in triplet]
    write_manifest(out, [*files, *awaited], round=export_round, frames=frames, left_out=left_out)


if __name__ == "__main__":
    job.run(main)
