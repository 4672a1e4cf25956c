"""Fetches the captions of a shard's YouTube videos, or else their sound. No picture is downloaded yet."""

from dataclasses import replace
from pathlib import Path

from vidcause import job
from vidcause.corpus.captions.youtube import KIND, NO_CAPTIONS, download_captions
from vidcause.corpus.download import download_videos
from vidcause.corpus.records import recall
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.models import read_model
from vidcause.settings import Download
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.stores import caption_words, spoken_words


def main(shard: Path, download: Download, out: Path, model: Path | None = None) -> None:
    videos = {video.video_id: video for video in read_videos(shard)}
    whisper = read_model(model) if model else None
    remote = [video for video in videos.values() if video.status == "kept" and not video.path]
    # By video id: its file, or None if the store has its words, so that deleted downloads are not fetched again.
    captions: dict[str, str | None] = {v.video_id: None for v in remote if is_whole(caption_words(v))}
    sounds: dict[str, str | None] = {v.video_id: None for v in remote if whisper and is_whole(spoken_words(v, whisper))}

    def note(fetched: list[Video], files: dict[str, str | None]) -> None:
        for video in fetched:
            videos[video.video_id] = replace(video, path=None)
            if video.status == "kept":
                files[video.video_id] = video.path

    known = {*captions, *sounds}
    for video in remote:
        videos[video.video_id] = replace(recall(video, KIND, download), path=None).marked("kept", "")
    note(download_captions([video for video in remote if video.video_id not in known], download), captions)
    if whisper:
        uncaptioned = [video.marked("kept", "") for video in videos.values() if video.reason == NO_CAPTIONS]
        note(download_videos(uncaptioned, "audio", download), sounds)
    write_videos(out, list(videos.values()), captions=captions, sounds=sounds)


if __name__ == "__main__":
    job.run(main)
