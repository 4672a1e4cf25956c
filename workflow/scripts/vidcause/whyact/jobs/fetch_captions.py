"""Fetches the captions of a shard's YouTube videos, or else their sound. No picture is downloaded yet."""

from dataclasses import replace
from pathlib import Path

from vidcause.corpus.captions.youtube import KIND, NO_CAPTIONS, download_captions
from vidcause.corpus.download import download_videos
from vidcause.corpus.records import recall
from vidcause.models import Model, read_model
from vidcause.settings import Download
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.stores import caption_words, spoken_words
from vidcause.whyact.mining.vlog import Vlog, read_vlogs, write_vlogs


def recalled(vlog: Vlog, download: Download, whisper: Model | None) -> Vlog:
    """With what earlier runs found. If the store has its words, a deleted download is not fetched again."""
    tables = [caption_words(vlog), *([spoken_words(vlog, whisper)] if whisper else [])]
    words = next((str(table) for table in tables if is_whole(table)), None)
    return replace(vlog.updated(recall(vlog, KIND, download)), path=None, words=words).marked("kept", "")


def main(shard: Path, download: Download, out: Path, model: Path | None = None) -> None:
    vlogs = {vlog.video_id: vlog for vlog in read_vlogs(shard)}
    whisper = read_model(model) if model else None
    remote = [vlog for vlog in vlogs.values() if vlog.status == "kept" and not vlog.path]
    vlogs |= {vlog.video_id: recalled(vlog, download, whisper) for vlog in remote}
    # A download comes back as the video's path, which stays free here for the picture.
    for video in download_captions([vlog for vlog in remote if not vlogs[vlog.video_id].words], download):
        vlogs[video.video_id] = replace(vlogs[video.video_id].updated(video), path=None, captions=video.path)
    if whisper:
        uncaptioned = [vlog.marked("kept", "") for vlog in vlogs.values() if vlog.reason == NO_CAPTIONS]
        for video in download_videos([*uncaptioned], "audio", download):
            vlogs[video.video_id] = replace(vlogs[video.video_id].updated(video), path=None, sound=video.path)
    write_vlogs(out, vlogs.values())
