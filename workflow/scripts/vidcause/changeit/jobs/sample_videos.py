"""Draws a category's sample, and gives each of its videos a copy that any browser plays."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from vidcause import trace
from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.labels import labelled_ids, plain_id
from vidcause.changeit.sheet import Category
from vidcause.cores import job_cores
from vidcause.errors import BadVideo
from vidcause.files import digest, write_json
from vidcause.media.video.clips import write_copy
from vidcause.media.video.isolate import call_each
from vidcause.media.video.timeline import measure_duration, read_timeline
from vidcause.progress import Progress, log
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store

FPS = 5  # enough to follow an action, and odd, so that a second's middle frame is the one that the encoder saw
LONGEST_SIDE = 640
TIMEOUT_S = 1800.0  # for a whole video


class Preview(NamedTuple):
    video_id: str
    source: Path
    preview: Path


def draw_sample(video_ids: Iterable[str], size: int, seed: int) -> list[str]:
    """Each id draws its own lot, so new videos and a larger size leave the others' order as it was."""
    return sorted(video_ids, key=lambda video_id: digest(seed, video_id))[:size]


def write_preview(task: Preview) -> None:
    """Exactly as many seconds as the features have rows."""
    timeline = read_timeline(task.source)
    write_copy(task.source, timeline, 0, len(timeline.each_second()), FPS, LONGEST_SIDE, task.preview)


def preview_seconds(preview: Path) -> int:
    """0 if it is missing or damaged."""
    try:
        return round(measure_duration(preview))
    except (FileNotFoundError, BadVideo):
        return 0


def main(videos: Path, category: Category, size: int, seed: int, manifest: Path) -> None:
    table = kept_videos(videos).drop_duplicates("key").set_index("video_id")
    drawn = draw_sample(table.index, size, seed)
    sheets = filter(None, (category.annotations, category.examples))
    annotated = {name for source in sheets for name in labelled_ids(source, category.name)}
    if len(drawn) == len(table):
        log.warning("%s: the sample takes all %d videos, and annotated ones train nothing.", category.name, len(drawn))
    store = Store("previews")
    previews = {name: store.path(table.key[name], ".mp4") for name in drawn if plain_id(name) not in annotated}
    sources = {name: Path(table.path[name]) for name in previews if isinstance(table.path[name], str)}
    wanted = [name for name in sources if sources[name].exists() and not preview_seconds(previews[name])]

    for name in wanted:
        confirm(sources[name], table.key[name])
    problems, progress = {}, Progress(f"{category.name}, making previews", len(wanted))
    tasks = [Preview(name, sources[name], previews[name]) for name in wanted]
    for task, problem in call_each(write_preview, tasks, min(job_cores(), len(tasks)), TIMEOUT_S):
        if isinstance(problem, BadVideo):
            problems[task.video_id] = str(problem)
        progress.advance()

    sample, files = [], list(previews.values())
    for name, preview in previews.items():
        if seconds := preview_seconds(preview):
            sample.append({"video_id": name, "preview": preview, "seconds": seconds})
        else:
            log.warning("%s: '%s' is left out (%s).", category.name, name, problems.get(name, "video file deleted"))
            files += [sources[name]] if name in sources else []  # so that its return is noticed
    about = category.model_dump(include={"name", "descriptions"})
    trace.relies_on(files)
    write_json(manifest, about | {"sample": sample})
