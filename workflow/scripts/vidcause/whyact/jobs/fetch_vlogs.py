"""Downloads, with sound, the videos of a shard that have a clip still to score or cut."""

from pathlib import Path

from vidcause.corpus.download import download_videos
from vidcause.corpus.measurements import Failures
from vidcause.media.video.ffmpeg import put_on_path
from vidcause.settings import Download
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.stores import ClipStore, spans_of
from vidcause.whyact.mining.vlog import read_vlogs, write_vlogs


def main(shard: Path, settings: Clips, download: Download, out: Path) -> None:
    vlogs, store, failures = read_vlogs(shard), ClipStore(settings), Failures("clips")
    put_on_path()
    needed = [failures.applied(vlog) for vlog in vlogs if not vlog.path and any(map(store.needs_video, spans_of(vlog)))]
    fetched = {video.video_id: video for video in download_videos(needed, "videos_with_sound", download)}
    write_vlogs(out, [vlog.updated(fetched.get(vlog.video_id, vlog)) for vlog in vlogs])
