"""Lists the footage of every clip and splits it into shards. No mining filter applies to an annotated video."""

from dataclasses import replace
from pathlib import Path

from vidcause.corpus.ids import remote_video
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import from_folder, local_video
from vidcause.corpus.video import Video
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.visual.descriptions import footage_id


def annotated_videos(ids: list[str], folder: Path | None) -> list[Video]:
    if folder:
        return from_folder([Video(video_id, video_id) for video_id in ids], folder)
    unknown = "not on YouTube: set whyact.video_folder"
    return [
        replace(remote_video(name) or Video(name, name, status="dropped", reason=unknown), video_id=name)
        for name in ids
    ]


def main(clips: Path, shard_size: int, out: Path, folder: Path | None = None) -> None:
    wanted = ClipSet.read(clips).clips
    videos = annotated_videos(sorted({clip.video_id for clip in wanted if not clip.path}), folder)
    videos += [replace(local_video(Path(clip.path)), video_id=footage_id(clip)) for clip in wanted if clip.path]
    write_plan(out, videos, [], shard_size)
