"""Splits a corpus into shards, and makes Snakemake notice what it cannot see.

A plan is a checkpoint's output. Beside it, `shards/<n>.json` lists a shard's videos and `shards/<n>.<stage>.json` is
the manifest of each job on it. The checkpoint takes `plan_round` as a parameter, so it reruns when a manifest is stale,
and it then deletes that shard's manifests, so that their jobs rerun.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from vidcause.corpus.video import Video, write_videos
from vidcause.files import digest, read_json, read_record, stamp
from vidcause.store.stages import is_stale, write_manifest


@cache  # one answer a run, however often Snakemake asks
def plan_round(plan: Path) -> int:
    """The round that the plan was made in, or the next one if anything under it is stale."""
    record = read_record(plan)
    if not record:
        return 0
    return int(record["round"]) + any(map(is_stale, [plan, *plan.parent.glob("shards/*.*.json")]))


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


def write_plan(plan: Path, videos: list[Video], files: Iterable[Path], shard_size: int, plan_round: int) -> None:
    """`files` are the saved listings that the videos came from."""
    shards = split(videos, shard_size)
    folder = plan.parent / "shards"
    stale = {file.name.split(".")[0] for file in folder.glob("*.*.json") if is_stale(file)}
    for name, members in shards.items():
        if read_record(folder / f"{name}.json").get("digest") != digest(members):
            write_videos(folder / f"{name}.json", members, digest=digest(members))
    for file in folder.glob("*.json"):
        name, *stage = file.stem.split(".")
        if name not in shards or (stage and name in stale):
            file.unlink()
    lists = [folder / f"{name}.json" for name in shards]
    remote = [name for name, members in shards.items() if any(v.status == "kept" and not v.path for v in members)]
    write_manifest(plan, [*filter(stamp, files), *lists], round=plan_round, shards=list(shards), remote=remote)


def split(videos: list[Video], shard_size: int) -> dict[str, list[Video]]:
    """Shards by a hash of the key, so that a new video changes one shard and twins share theirs."""
    count = max(1, -(-sum(video.status == "kept" for video in videos) // shard_size))
    shards: dict[str, list[Video]] = {}
    for video in sorted(videos, key=lambda video: video.video_id):
        shards.setdefault(str(zlib.crc32(video.key.encode()) % count), []).append(video)
    return dict(sorted(shards.items()))
