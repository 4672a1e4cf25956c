"""Describes the clips of a shard with one model, into the store."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.cores import job_cores
from vidcause.corpus.misread import Suspects
from vidcause.corpus.video import Video, read_videos, refuse_pending
from vidcause.media.video import misreadings
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.models import Model, read_model
from vidcause.progress import Progress
from vidcause.store.fingerprints import confirm
from vidcause.whyact.clip import Clip
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.visual import Kind
from vidcause.whyact.visual.descriptions import Description, DescriptionStore, span_of, with_videos, write_descriptions
from vidcause.whyact.visual.sampling import Cut, sample_cut


def describe(
    wanted: dict[Path, tuple[Clip, Video]], kind: Kind, model: Model, precision: str
) -> Iterator[tuple[Path, str]]:
    """Write each of these files. Yields those that cannot be written, with the reason."""
    from vidcause.whyact.visual.viewers import open_viewer  # the decoding workers have no use for torch

    viewer = open_viewer(kind, model, precision)
    sampling = viewer.sampling
    cuts = [Cut(Path(str(video.path)), span_of(clip), sampling, target) for target, (clip, video) in wanted.items()]
    seen: dict[Path, list[Any]] = {}
    progress = Progress(f"Finding {kind}", len(cuts), "clip")
    for cut, message in stream_each(sample_cut, cuts, workers=-(-job_cores() // 8)):
        if not isinstance(message, Finished):
            seen.setdefault(cut.target, []).extend(viewer.look(message))
            continue
        pictures = seen.pop(cut.target, [])
        confirm(cut.video, wanted[cut.target][1].key)
        if message.problem:
            yield cut.target, message.problem
        else:
            viewer.save(pictures, cut.target)
        progress.advance()


def main(shard: Path, clips: Path, kind: Kind, model: Path, precision: str, allow_missing: bool, out: Path) -> None:
    network = read_model(model)
    store = DescriptionStore(kind, network, precision)
    pairs = with_videos(ClipSet.read(clips).clips, read_videos(shard))
    files = {store.path(clip, video).stem: Path(video.path) for clip, video in pairs if video.path}
    Suspects((f"clip_{kind}",), misreadings.in_spans).check(files)
    lacking = {store.path(clip, video): (clip, video) for clip, video in pairs if not store.has(clip, video)}
    needed = list(dict.fromkeys(video for _, video in lacking.values()))
    if not allow_missing:
        refuse_pending(needed, "videos")
    problems = {target: video.reason for target, (_, video) in lacking.items() if video.status != "kept"}
    if wanted := {target: pair for target, pair in lacking.items() if target not in problems}:
        problems |= dict(describe(wanted, kind, network, precision))
    targets = {clip.clip_id: store.path(clip, video) for clip, video in pairs}
    descriptions = [
        Description(clip_id, kind, None if target in problems else str(target), problems.get(target, ""))
        for clip_id, target in targets.items()
    ]
    if any(video.status == "pending" for video in needed):
        trace.leaves_work()
    write_descriptions(out, descriptions)
