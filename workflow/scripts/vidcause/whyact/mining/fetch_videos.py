"""Downloads, with sound, the videos of a shard that have a clip still to score or cut."""

from pathlib import Path

from vidcause import job
from vidcause.corpus.download import download_videos
from vidcause.corpus.measurements import Failures
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.files import read_json
from vidcause.media.video.ffmpeg import put_on_path
from vidcause.settings import Download
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.stores import ClipStore, span_of


def main(shard: Path, settings: Clips, download: Download, out: Path) -> None:
    videos, mentions = read_videos(shard), read_json(shard)["mentions"]
    store, failures = ClipStore(settings), Failures()

    def is_needed(video: Video) -> bool:
        spans = [span_of(video, mention) for mention in mentions.get(video.video_id, [])]
        return any(map(store.needs_video, spans))

    put_on_path()
    needed = [failures.applied(video) for video in videos if not video.path and is_needed(video)]
    fetched = {video.video_id: video for video in download_videos(needed, "videos_with_sound", download)}
    write_videos(out, [fetched.get(video.video_id, video) for video in videos], mentions=mentions)


if __name__ == "__main__":
    job.run(main)
