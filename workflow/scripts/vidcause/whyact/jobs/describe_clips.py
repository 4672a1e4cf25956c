"""Describes the clips of a shard with one model, into the store."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vidcause import job
from vidcause.cores import job_cores
from vidcause.corpus.video import Video, read_videos, refuse_pending
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.models import Model, read_model
from vidcause.progress import Progress
from vidcause.store.stages import write_manifest
from vidcause.whyact.clip import Clip
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.visual.descriptions import Descriptions, span_of, with_videos
from vidcause.whyact.visual.sampling import Cut, sample_cut


def describe(wanted: dict[Path, tuple[Clip, Video]], kind: str, model: Model, precision: str) -> Iterator[Any]:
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
        if message.problem:
            yield cut.target, message.problem
        else:
            viewer.save(pictures, cut.target)
        progress.advance()


def main(shard: Path, study: Path, kind: str, model: Path, precision: str, allow_missing: bool, out: Path) -> None:
    network = read_model(model)
    store = Descriptions(kind, network, precision)
    pairs = with_videos(ClipSet.read(study).clips, read_videos(shard))
    lacking = {store.path(clip, video): (clip, video) for clip, video in pairs if not store.has(clip, video)}
    needed = list(dict.fromkeys(video for _, video in lacking.values()))
    if not allow_missing:
        refuse_pending(needed, "videos")
    problems = {target: video.reason for target, (_, video) in lacking.items() if video.status != "kept"}
    if wanted := {target: pair for target, pair in lacking.items() if target not in problems}:
        problems |= dict(describe(wanted, kind, network, precision))
    targets = {clip.clip_id: store.path(clip, video) for clip, video in pairs}
    described = {clip_id: target for clip_id, target in targets.items() if target not in problems}
    missing = {clip_id: problems[target] for clip_id, target in targets.items() if target in problems}
    unfinished = any(video.status == "pending" for video in needed)
    write_manifest(out, described.values(), unfinished, kind=kind, described=described, missing=missing)


if __name__ == "__main__":
    job.run(main)
