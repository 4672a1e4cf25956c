"""Lists the vlogs and splits them into shards."""

from dataclasses import replace
from pathlib import Path

from vidcause import job
from vidcause.corpus.captions.files import MAX_MB, find_captions
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import digest, stamp
from vidcause.progress import log
from vidcause.settings import Download
from vidcause.store.fingerprints import fingerprint
from vidcause.whyact.mining.vlog import Vlog


def with_captions(video: Video) -> Vlog:
    """New or edited captions change the record, and so its shard, which is then mined again."""
    captions = find_captions(Path(video.path)) if video.path else None
    if not captions:
        return Vlog.of(video)
    is_quick_to_read = captions.stat().st_size <= MAX_MB * 1_000_000
    key = fingerprint(captions) if is_quick_to_read else digest(stamp(captions))
    return replace(Vlog.of(video), captions=str(captions), captions_key=key)


def main(sources: tuple[str, ...], download: Download, shard_size: int, plan_round: int, out: Path) -> None:
    vlogs: list[Video] = [with_captions(video) for video in list_videos(sources, download)]
    if not vlogs:
        raise UserError(f"Found no video files in {' | '.join(sources)}.")
    log.info("%d vlogs listed", len(vlogs))
    write_plan(out, vlogs, listing_paths(sources, download), shard_size, plan_round)


if __name__ == "__main__":
    job.run(main)
