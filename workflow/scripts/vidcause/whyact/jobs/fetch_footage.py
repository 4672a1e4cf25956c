"""Downloads the videos of a shard that have a clip still to describe."""

from pathlib import Path

from vidcause import job
from vidcause.corpus.download import download_videos
from vidcause.corpus.video import read_videos, write_videos
from vidcause.models import read_model
from vidcause.settings import Download
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.visual.descriptions import Descriptions, with_videos


def main(
    shard: Path, study: Path, kinds: list[str], models: list[Path], precision: str, download: Download, out: Path
) -> None:
    videos = read_videos(shard)
    stores = [Descriptions(kind, read_model(model), precision) for kind, model in zip(kinds, models, strict=True)]
    pairs = with_videos(ClipSet.read(study).clips, videos)
    needed = dict.fromkeys(video for clip, video in pairs if not all(store.has(clip, video) for store in stores))
    fetched = {video.video_id: video for video in download_videos(list(needed), "videos", download)}
    write_videos(out, [fetched.get(video.video_id, video) for video in videos])


if __name__ == "__main__":
    job.run(main)
