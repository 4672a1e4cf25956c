"""Scores the motion of a shard's candidate clips, and cuts those that are kept."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from vidcause import job
from vidcause.cores import job_cores
from vidcause.corpus.measurements import Failures
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.errors import BadVideo
from vidcause.files import read_json, write_json
from vidcause.media.video.ffmpeg import cut_clip
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.media.video.motion import score_span
from vidcause.media.video.timeline import open_media, read_timeline, video_stream
from vidcause.progress import Progress
from vidcause.whyact.mining.listing import footage
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.stores import ClipStore, Span, span_of


class Task(NamedTuple):
    key: str
    path: Path
    spans: list[Span]
    frame_step: int


def _scores(task: Task) -> Iterator[tuple[Span, dict[str, Any]]]:
    timeline = read_timeline(task.path)
    with open_media(task.path) as container:
        stream = video_stream(container).index
    for span in task.spans:
        score = score_span(task.path, timeline, task.frame_step, span.start_s, span.end_s)
        yield span, {"score": score, "stream": stream}


def score_all(files: dict[Span, Path], store: ClipStore, failures: Failures) -> None:
    tasks: dict[str, Task] = {}
    for span in filter(store.needs_score, files):
        tasks.setdefault(span.key, Task(span.key, files[span], [], store.settings.motion.frame_step)).spans.append(span)
    progress = Progress("Scoring motion", len(tasks))
    for task, message in stream_each(_scores, tasks.values(), min(job_cores(), 1 + len(tasks) // 4)):
        if not isinstance(message, Finished):
            write_json(store.scores.path(message[0].name), message[1])
            continue
        progress.advance()
        if message.problem:
            failures.add(task.key, message.problem)


def cut_all(files: dict[Span, Path], store: ClipStore, failures: Failures) -> None:
    def cut(span: Span) -> None:
        try:
            cut_clip(files[span], span.start_s, span.end_s, store.file(span), store.measured(span)["stream"])
            store.note_cut(span)
        except BadVideo as problem:
            failures.add(span.key, str(problem))

    wanted = list(filter(store.needs_cut, files))
    progress = Progress("Cutting", len(wanted), "clip")
    with ThreadPoolExecutor(job_cores()) as pool:  # each thread only waits for its ffmpeg
        for _ in pool.map(cut, wanted):
            progress.advance()


def clip_row(video: Video, mention: dict[str, Any], store: ClipStore) -> dict[str, Any]:
    span = span_of(video, mention)
    reason = store.length_verdict(span) or (
        store.verdict(span) if video.status == "kept" else f"video {video.status}: {video.reason}"
    )
    return mention | {
        "clip_id": f"{video.video_id}_{mention['action']}_{mention['verb_s']:.3f}",
        "video_id": video.video_id,
        "motion": store.measured(span).get("score"),
        "path": None if reason else str(store.file(span)),
        "status": "dropped" if reason else "kept",
        "reason": reason or "",
    }


def main(shard: Path, settings: Clips, out: Path) -> None:
    videos, mentions = read_videos(shard), read_json(shard)["mentions"]
    store, failures = ClipStore(settings), Failures()

    def spans(video: Video) -> list[Span]:
        return [span_of(video, mention) for mention in mentions.get(video.video_id, [])]

    def checked(video: Video) -> Video:
        plain = failures.applied(footage(video))
        is_deleted = not video.path or (video.url and not Path(video.path).exists())
        if plain.status == "kept" and is_deleted and any(map(store.needs_video, spans(video))):
            return video.marked("pending", "not downloaded yet")
        return video.marked(plain.status, plain.reason)

    for stage in (score_all, cut_all):
        files = {span: Path(v.path) for v in map(checked, videos) if v.status == "kept" and v.path for span in spans(v)}
        stage(files, store, failures)
    videos = [checked(video) for video in videos]
    clips = [clip_row(video, mention, store) for video in videos for mention in mentions.get(video.video_id, [])]
    write_videos(out, videos, [Path(clip["path"]) for clip in clips if clip["path"]], clips=clips)


if __name__ == "__main__":
    job.run(main)
