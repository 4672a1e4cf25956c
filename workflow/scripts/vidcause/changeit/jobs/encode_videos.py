"""Filters and encodes a shard's videos, into the store."""

from pathlib import Path

from vidcause.changeit.encoding import Stages
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus.video import read_videos, write_videos
from vidcause.models import read_model
from vidcause.tables.features import read_precision


def main(shard: Path, models: list[Path], options: EncodeOptions, manifest: Path) -> None:
    stages = Stages([read_model(path) for path in models], options)
    videos = stages.run(read_videos(shard))
    files, columns = [], {}
    for video in (video for video in videos if video.status == "kept"):
        paths = [stream.paths(video) for stream in stages.streams]
        files += [path for copies in paths for path in copies]
        plain = dict(zip(("features", "video_features"), (str(copies[0]) for copies in paths), strict=False))
        columns[video.key] = plain | {"precision": read_precision(paths[0][0])}
    write_videos(manifest, videos, files, columns=columns)
