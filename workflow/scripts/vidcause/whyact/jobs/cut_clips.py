"""Scores the motion of a shard's candidate clips, and cuts those that are kept."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from vidcause.cores import job_cores
from vidcause.corpus.filters import Footage, MotionFilter
from vidcause.corpus.measurements import Failures
from vidcause.corpus.misread import CLIPS, at_hand
from vidcause.files import write_json
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.media.video.timeline import read_timeline
from vidcause.progress import Progress
from vidcause.store.fingerprints import confirm
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.stores import ClipStore, Span, spans_of
from vidcause.whyact.mining.vlog import Candidate, Vlog, read_vlogs, write_vlogs

T = TypeVar("T")


class Source(NamedTuple):
    """A video with all its wanted spans, so that one worker opens it once."""

    key: str
    path: Path
    spans: list[Span]


def _score(motion: MotionFilter, source: Source) -> Iterator[tuple[Span, float | None]]:
    timeline = read_timeline(source.path)
    for span in source.spans:
        yield span, motion.measure(Footage(source.path, timeline, span.start_s, span.end_s))


def _cut(store: ClipStore, source: Source) -> Iterator[Span]:
    timeline = read_timeline(source.path)
    for span in source.spans:
        cut_clip(source.path, timeline, span.start_s, span.end_s, store.file(span))
        yield span


def in_workers(
    title: str, work: Callable[[Source], Iterator[T]], files: dict[Span, Path], failures: Failures
) -> Iterator[T]:
    """What `work` yields for each span. A video that cannot be decoded is noted, and the others go on."""
    sources: dict[str, Source] = {}
    for span, path in files.items():
        sources.setdefault(span.key, Source(span.key, path, [])).spans.append(span)
    progress = Progress(title, len(files), "clip")
    for source, message in stream_each(work, sources.values(), min(job_cores(), len(sources))):
        confirm(source.path, source.key)
        if not isinstance(message, Finished):
            yield message
            progress.advance()
        elif message.problem:
            failures.add(source.key, message.problem)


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

    def files(is_wanted: Callable[[Span], bool]) -> dict[Span, Path]:
        kept = [vlog for vlog in map(checked, vlogs) if vlog.status == "kept"]
        return {span: Path(vlog.path) for vlog in kept if vlog.path for span in filter(is_wanted, spans_of(vlog))}

    CLIPS.check(at_hand(vlogs))
    for span, score in in_workers("Scoring motion", partial(_score, store.motion), files(store.needs_score), failures):
        write_json(store.scores.path(span.name), {"score": score})
    for span in in_workers("Cutting", partial(_cut, store), files(store.needs_cut), failures):
        store.note_cut(span)
    write_vlogs(out, [judged(checked(vlog), store) for vlog in vlogs])
