"""Downloads the videos of a shard whose features are not in the store yet."""

from dataclasses import replace
from pathlib import Path

from vidcause.changeit.encoding import Stages
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus.download import download_videos
from vidcause.corpus.records import recall, record_path
from vidcause.corpus.video import read_videos, write_videos
from vidcause.files import read_record
from vidcause.models import read_model
from vidcause.settings import Download

KIND = "videos"


def main(shard: Path, models: list[Path], options: EncodeOptions, download: Download, manifest: Path) -> None:
    stages = Stages([read_model(path) for path in models], options)
    videos = read_videos(shard)
    wanted = [video for video in videos if not video.path and stages.needs_file(video)]
    outcomes = {video.video_id: video for video in download_videos(wanted, KIND, download, options.max_duration_s)}
    awaited = [record_path(video, KIND, download) for video in outcomes.values() if video.status == "failed"]
    for video in videos:
        if video.status == "kept" and not video.path and video.video_id not in outcomes:
            # The store has all that is needed, so it does not matter if the file has been deleted.
            outcomes[video.video_id] = found = replace(recall(video, KIND, download), status="kept", reason="")
            if not found.path:  # but reports and exports should have it again if it comes back
                record = record_path(video, KIND, download)
                awaited += [record, record.with_name(read_record(record).get("file", record.name))]
    write_videos(manifest, [outcomes.get(video.video_id, video) for video in videos], awaited)
