"""Downloads the videos of a shard that have a clip still to describe."""

from pathlib import Path

from vidcause.corpus.download import download_videos
from vidcause.corpus.video import read_videos, write_videos
from vidcause.models import read_model
from vidcause.settings import Download
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.visual import Kind
from vidcause.whyact.visual.descriptions import DescriptionStore, with_videos


def main(
    shard: Path, clips: Path, kinds: list[Kind], models: list[Path], precision: str, download: Download, out: Path
) -> None:
    videos = read_videos(shard)
    stores = [DescriptionStore(kind, read_model(model), precision) for kind, model in zip(kinds, models, strict=True)]
    pairs = with_videos(ClipSet.read(clips).clips, videos)
    needed = dict.fromkeys(video for clip, video in pairs if not all(store.has(clip, video) for store in stores))
    fetched = {video.video_id: video for video in download_videos(list(needed), "videos", download)}
    write_videos(out, [fetched.get(video.video_id, video) for video in videos])
