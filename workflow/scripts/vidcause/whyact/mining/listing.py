"""Lists the vlogs and splits them into shards."""

from dataclasses import replace
from pathlib import Path

from vidcause import job
from vidcause.corpus.captions.files import MAX_MB, find_captions
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.progress import log
from vidcause.settings import Download
from vidcause.store.stages import fingerprint


def with_captions(video: Video) -> Video:
    """A local video's key also names the captions beside it, so that new or edited ones are mined."""
    captions = find_captions(Path(video.path)) if video.path else None
    if not captions:
        return video
    too_large = captions.stat().st_size > MAX_MB * 1_000_000
    return replace(video, key=f"{video.key}+{'unread' if too_large else fingerprint(captions)[:16]}")


def has_captions(video: Video) -> bool:
    return "+" in video.key


def footage(video: Video) -> Video:
    """The video under the key of its own file, for what does not depend on captions."""
    return replace(video, key=video.key.partition("+")[0])


def main(sources: tuple[str, ...], download: Download, shard_size: int, plan_round: int, out: Path) -> None:
    videos = [with_captions(video) for video in list_videos(sources, download)]
    if not videos:
        raise UserError(f"Found no video files in {' | '.join(sources)}.")
    log.info("%d vlogs listed", len(videos))
    write_plan(out, videos, listing_paths(sources, download), shard_size, plan_round)


if __name__ == "__main__":
    job.run(main)
