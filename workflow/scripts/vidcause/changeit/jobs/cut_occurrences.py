"""Cuts each occurrence of a category into the store, and lists the clips."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import lacks_pixels
from vidcause.changeit.occurrences import with_videos
from vidcause.cores import job_cores
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.media.video.timeline import read_timeline
from vidcause.progress import Progress, log
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store
from vidcause.tables.parquet import write_table


class Cuts(NamedTuple):
    """A video with all its wanted clips, so that one worker opens it once."""

    key: str
    path: Path
    spans: dict[Path, tuple[float, float]]


def _cut(cuts: Cuts) -> Iterator[Path]:
    timeline = read_timeline(cuts.path)
    for file, (start_s, stop_s) in cuts.spans.items():
        cut_clip(cuts.path, timeline, timeline.start_s + start_s, timeline.start_s + stop_s, file)
        yield file


def main(
    category: str,
    videos: Path,
    occurrences: Path,
    action_only: bool,
    padding_s: float,
    min_confidence: float,
    clips: Path,
) -> None:
    store, listed = Store("occurrence_clips"), pd.read_parquet(videos)
    table = with_videos(pd.read_parquet(occurrences), listed)
    if action_only:
        table = table.dropna(subset="action_s")
        table = table.assign(start_s=table.action_start_s.astype(float), stop_s=table.action_stop_s.astype(float))
    table["clip_start_s"] = (table.start_s - padding_s).clip(lower=0).round(3)
    table["clip_stop_s"] = (table.stop_s + padding_s).clip(upper=table.duration_s).round(3)
    featured, files, reasons = set(listed.video_id[lacks_pixels(listed)]), [], []
    wanted: dict[str, Cuts] = {}
    for row in table.itertuples():
        files.append(file := store.path(f"{row.key}.{row.clip_start_s:.3f}-{row.clip_stop_s:.3f}", ".mp4"))
        if row.confidence < min_confidence:
            reasons.append("below the least confidence")
        elif row.video_id in featured:
            reasons.append("features alone")
        elif trace.stamp(file) or (isinstance(row.path, str) and trace.stamp(row.path)):
            reasons.append("")
            if not file.exists():
                cuts = wanted.setdefault(row.key, Cuts(row.key, Path(row.path), {}))
                cuts.spans[file] = row.clip_start_s, row.clip_stop_s
        else:
            reasons.append("video file deleted")
            trace.relies_on([row.path] if isinstance(row.path, str) else [])  # in case it comes back

    progress = Progress("Cutting", sum(len(cuts.spans) for cuts in wanted.values()), "clip")
    for cuts, message in stream_each(_cut, wanted.values(), min(job_cores(), len(wanted))):
        confirm(cuts.path, cuts.key)
        if not isinstance(message, Finished):
            progress.advance()
        elif message.problem:
            log.warning("%s: there are no clips of %s (%s).", category, cuts.path, message.problem)
    reasons = [reason or ("" if file.exists() else "undecodable") for file, reason in zip(files, reasons, strict=True)]
    trace.relies_on(file for file, reason in zip(files, reasons, strict=True) if not reason)
    write_table(clips, table.assign(category=category, file=list(map(str, files)), left_out=reasons))
