"""Lists the vlogs and splits them into shards."""

from dataclasses import replace
from pathlib import Path

from vidcause import trace
from vidcause.corpus.captions.files import MAX_MB, find_captions
from vidcause.corpus.captions.names import SUBFOLDERS, SUFFIXES
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths, local_paths, video_files
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.progress import log
from vidcause.settings import Download
from vidcause.store.fingerprints import fingerprint
from vidcause.whyact.mining.vlog import Vlog


def with_captions(video: Video) -> Vlog:
    """New or edited captions change the record, and so its shard, which is then mined again."""
    captions = find_captions(Path(video.path)) if video.path else None
    if not captions:
        return Vlog.of(video)
    if str(captions) != video.path and captions.stat().st_size > MAX_MB * 1_000_000:
        trace.relies_on([captions])  # it will be refused, so it is not worth reading
        return replace(Vlog.of(video), captions=str(captions), captions_key="too large")
    return replace(Vlog.of(video), captions=str(captions), captions_key=fingerprint(captions))


def expect_captions(sources: tuple[str, ...]) -> None:
    """So that the job runs again when a caption file appears beside a video."""
    for path in local_paths(sources):
        if path.is_dir():
            walk(path, SUFFIXES)
        elif video_files(path):  # its folder may be too large to walk, and a folder's time tells of a new file too
            for folder in ("", *SUBFOLDERS):
                trace.reads(path.parent / folder)


def main(sources: tuple[str, ...], download: Download, shard_size: int, out: Path) -> None:
    expect_captions(sources)
    vlogs: list[Video] = [with_captions(video) for video in list_videos(sources, download)]
    if not vlogs:
        raise UserError(f"Found no video files in {' | '.join(sources)}.")
    log.info("%d vlogs listed", len(vlogs))
    write_plan(out, vlogs, listing_paths(sources, download), shard_size)
