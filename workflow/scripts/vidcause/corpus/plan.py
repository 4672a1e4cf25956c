"""Splits a corpus into shards.

A plan is a checkpoint's output. Beside it, `shards/<n>.json` lists a shard's videos and `shards/<n>.<stage>.json` is
the manifest of each job on it.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from vidcause import trace
from vidcause.corpus.video import Video, write_videos
from vidcause.files import read_json, write_json


def shard_file(plan: Path, shard: str, stage: str = "") -> str:
    """A shard's list, or the manifest of one stage of it."""
    return str(plan.parent / "shards" / ".".join(filter(None, [shard, stage, "json"])))


def shard_files(plan: str | Path, stage: str = "") -> list[str]:
    """For every shard of a finished plan."""
    return [shard_file(Path(plan), shard, stage) for shard in read_json(Path(plan))["shards"]]


def located_shard(plan: Path, shard: str, download_stage: str) -> str:
    """The file that gives a shard's videos their paths. A shard whose videos are all at hand skips the download."""
    return shard_file(plan, shard, download_stage if shard in read_json(plan)["remote"] else "")


def download_files(plan: str | Path, download_stage: str) -> list[str]:
    return [shard_file(Path(plan), shard, download_stage) for shard in read_json(Path(plan))["remote"]]


def write_plan(plan: Path, videos: Sequence[Video], listings: Iterable[Path], shard_size: int) -> None:
    """`listings` are the saved searches and channels that the videos came from."""
    for listing in listings:
        trace.reads(listing)
    shards = split(videos, shard_size)
    for name, members in shards.items():
        write_videos(trace.makes(Path(shard_file(plan, name))), members)
    for file in plan.parent.glob("shards/*.json"):
        if (match := re.fullmatch(r"(\d+)(\.[a-z_]+)?", file.stem)) and match[1] not in shards:
            file.unlink()
    remote = [name for name, members in shards.items() if any(v.status == "kept" and not v.path for v in members)]
    write_json(plan, {"shards": list(shards), "remote": remote}, indent=None)


def split(videos: Sequence[Video], shard_size: int) -> dict[str, list[Video]]:
    """Shards by a hash of the key, so that a new video changes one shard and twins share theirs."""
    count = max(1, -(-sum(video.status == "kept" for video in videos) // shard_size))
    shards: dict[str, list[Video]] = {}
    for video in sorted(videos, key=lambda video: video.video_id):
        shards.setdefault(str(zlib.crc32(video.key.encode()) % count), []).append(video)
    return dict(sorted(shards.items()))
