"""Scores the motion of a shard's candidate clips, and cuts those that are kept."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vidcause.cores import job_cores
from vidcause.corpus.measurements import Failures
from vidcause.files import write_json
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.media.video.motion import score_span
from vidcause.media.video.timeline import read_timeline
from vidcause.progress import Progress
from vidcause.store.fingerprints import confirm
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.stores import ClipStore, Span, spans_of
from vidcause.whyact.mining.vlog import Candidate, Vlog, read_vlogs, write_vlogs


class Footage(NamedTuple):
    """A video with all its spans to score, so that one worker opens it once."""

    key: str
    path: Path
    spans: list[Span]
    frame_step: int


def _scores(footage: Footage) -> Iterator[tuple[Span, dict[str, Any]]]:
    timeline = read_timeline(footage.path)
    for span in footage.spans:
        score = score_span(footage.path, timeline, footage.frame_step, span.start_s, span.end_s)
        yield span, {"score": score}


def score_all(files: dict[Span, Path], store: ClipStore, failures: Failures) -> None:
    videos: dict[str, Footage] = {}
    for span in filter(store.needs_score, files):
        videos.setdefault(span.key, Footage(span.key, files[span], [], store.settings.motion.frame_step)).spans.append(
            span
        )
    progress = Progress("Scoring motion", len(videos))
    for footage, message in stream_each(_scores, videos.values(), min(job_cores(), 1 + len(videos) // 4)):
        if not isinstance(message, Finished):
            confirm(footage.path, footage.key)
            write_json(store.scores.path(message[0].name), message[1])
            continue
        progress.advance()
        if message.problem:
            failures.add(footage.key, message.problem)


class Cuts(NamedTuple):
    key: str
    path: Path
    targets: dict[Span, Path]


def _cut(cuts: Cuts) -> Iterator[Span]:
    timeline = read_timeline(cuts.path)
    for span, target in cuts.targets.items():
        cut_clip(cuts.path, timeline, span.start_s, span.end_s, target)
        yield span


def cut_all(files: dict[Span, Path], store: ClipStore, failures: Failures) -> None:
    videos: dict[str, Cuts] = {}
    for span in filter(store.needs_cut, files):
        videos.setdefault(span.key, Cuts(span.key, files[span], {})).targets[span] = store.file(span)
    progress = Progress("Cutting", sum(len(cuts.targets) for cuts in videos.values()), "clip")
    for cuts, message in stream_each(_cut, videos.values(), min(job_cores(), len(videos))):
        if not isinstance(message, Finished):
            confirm(cuts.path, cuts.key)
            store.note_cut(message)
            progress.advance()
        elif message.problem:
            failures.add(cuts.key, message.problem)


def judged(vlog: Vlog, store: ClipStore) -> Vlog:
    def with_verdict(candidate: Candidate, span: Span) -> Candidate:
        reason = store.length_verdict(span) or (
            store.verdict(span) if vlog.status == "kept" else f"video {vlog.status}: {vlog.reason}"
        )
        path = None if reason else str(store.file(span))
        return Candidate(candidate.mention, store.measured(span).get("score"), path, reason or "")

    return replace(vlog, candidates=tuple(map(with_verdict, vlog.candidates, spans_of(vlog))))


def main(shard: Path, settings: Clips, out: Path) -> None:
    vlogs, store, failures = read_vlogs(shard), ClipStore(settings), Failures("clips")

    def checked(vlog: Vlog) -> Vlog:
        vlog = vlog.updated(failures.applied(vlog))
        is_deleted = not vlog.path or (vlog.url and not Path(vlog.path).exists())
        if vlog.status == "kept" and is_deleted and any(map(store.needs_video, spans_of(vlog))):
            return vlog.marked("pending", "not downloaded yet")
        return vlog

    for stage in (score_all, cut_all):
        kept = [vlog for vlog in map(checked, vlogs) if vlog.status == "kept"]
        stage({span: Path(vlog.path) for vlog in kept if vlog.path for span in spans_of(vlog)}, store, failures)
    write_vlogs(out, [judged(checked(vlog), store) for vlog in vlogs])
