"""Ends the `fetch` target: says whether an offline run would find every video."""

from collections import Counter
from pathlib import Path

from vidcause import job
from vidcause.corpus.video import read_videos
from vidcause.errors import UserError


def main(shards: list[Path], allow_missing: bool) -> None:
    counts = Counter(video.status for shard in shards for video in read_videos(shard))
    if counts:
        job.log.info("Videos: %s", ", ".join(f"{count} {status}" for status, count in counts.most_common()))
    if counts["pending"] and not allow_missing:
        raise UserError(
            f"{counts['pending']} of {counts.total()} videos are still pending; `vidcause status` says why.\n"
            "Run the same command to try them again, or set `download.allow_missing: true` to go on without them."
        )


if __name__ == "__main__":
    job.run(main)
