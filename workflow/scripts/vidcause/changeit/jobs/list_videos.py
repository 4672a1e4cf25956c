"""Lists a category's videos and splits them into shards."""

from pathlib import Path

from vidcause import trace
from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.changeit.holdout import Annotated, AnnotatedSources
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, listing_paths
from vidcause.corpus.video import Video
from vidcause.progress import log
from vidcause.settings import Download


def cap(videos: list[Video], limit: int, spared: dict[str, str]) -> list[Video]:
    """Keep the first `limit` training videos, and every one that is held out."""
    trainable = [video.video_id for video in videos if video.status == "kept" and video.video_id not in spared]
    excess = set(trainable[limit:])
    return [video.marked("dropped", "over max_videos") if video.video_id in excess else video for video in videos]


def main(
    category: str,
    sources: tuple[str, ...],
    annotations: Path | None,
    video_folder: Path | None,
    max_videos: int | None,
    annotated: list[AnnotatedSources],
    shard_size: int,
    download: Download,
    plan: Path,
) -> None:
    with trace.tracing(None):  # labels change no list, but a bad file should stop the run now and not days later
        for file in annotation_files(annotations).values():
            read_labels(file)
    videos = list_videos(sources, download, video_folder)
    if max_videos:
        videos = cap(videos, max_videos, Annotated(annotated).held_out(category, videos))
    if videos:
        log.info("%s: %d videos listed", category, len(videos))
    else:
        log.warning("%s: found no video files in %s.", category, " | ".join(sources))
    write_plan(plan, videos, listing_paths(sources, download), shard_size)
