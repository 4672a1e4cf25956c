"""Lists a category's videos and splits them into shards."""

from pathlib import Path

from vidcause.changeit.holdout import AnnotatedSources, AnnotatedVideos
from vidcause.changeit.labels import check_labels
from vidcause.changeit.listing import cap
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths
from vidcause.progress import log
from vidcause.settings import Download


def main(
    category: str,
    sources: tuple[str, ...],
    examples: Path | None,
    annotations: Path | None,
    video_folder: Path | None,
    max_videos: int | None,
    annotated: list[AnnotatedSources],
    spared: list[str],
    shard_size: int,
    download: Download,
    plan: Path,
) -> None:
    videos = list_videos(sources, download, video_folder)
    check_labels(category, examples, annotations, [video.video_id for video in videos])
    if max_videos:
        videos = cap(videos, max_videos, [*AnnotatedVideos(annotated).held_out(category, videos), *spared])
    if videos:
        log.info("%s: %d videos listed", category, len(videos))
    else:
        log.warning("%s: found no video files in %s.", category, " | ".join(sources))
    write_plan(plan, videos, listing_paths(sources, download), shard_size)
