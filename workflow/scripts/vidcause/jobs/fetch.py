"""Ends the `fetch` target: says whether an offline run would find every video."""

from pathlib import Path

from vidcause.corpus.video import count_reasons, read_videos, refuse_pending
from vidcause.progress import log


def main(shards: list[Path], vlogs: list[Path], footage: list[Path], allow_missing: bool) -> None:
    videos = [video for shard in (*shards, *vlogs, *footage) for video in read_videos(shard)]
    if videos:
        log.info("Videos: %s", count_reasons(video.reason for video in videos))
    if not allow_missing:
        refuse_pending(videos, "videos")
