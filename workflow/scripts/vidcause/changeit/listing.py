"""Lists a category's videos and splits them into shards."""

from pathlib import Path

from vidcause import job
from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.changeit.options import ListOptions
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.progress import log
from vidcause.settings import Download


def cap(videos: list[Video], limit: int, annotated: set[str]) -> list[Video]:
    """Keep the first `limit` training videos, and every annotated one."""
    trainable = [video.video_id for video in videos if video.status == "kept" and video.video_id not in annotated]
    excess = set(trainable[limit:])
    return [video.marked("dropped", "over max_videos") if video.video_id in excess else video for video in videos]


def main(options: ListOptions, download: Download, plan_round: int, out: Path) -> None:
    annotations = annotation_files(options.annotations)
    for file in annotations.values():
        read_labels(file)  # a bad file should stop the run now, not after days of downloading
    videos = list_videos(options.sources, download, options.video_folder)
    if not videos:
        raise UserError(f"Found no video files in {' | '.join(options.sources)}.")
    if options.max_videos:
        videos = cap(videos, options.max_videos, set(annotations))
    log.info("%s: %d videos listed", out.parent.name, len(videos))
    write_plan(out, videos, listing_paths(options.sources, download), options.shard_size, plan_round)


if __name__ == "__main__":
    job.run(main)
