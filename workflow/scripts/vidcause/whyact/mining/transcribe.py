"""Transcribes the videos of a shard that have no captions."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from vidcause import job
from vidcause.corpus.captions.table import write_words
from vidcause.corpus.measurements import Failures
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.errors import BadVideo
from vidcause.files import read_json
from vidcause.media.words import BadTranscript, Word
from vidcause.models import Model, read_model
from vidcause.progress import Progress
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.listing import has_captions
from vidcause.whyact.mining.stores import spoken_words


@cache
def _transcriber(model: Model) -> Callable[[Path], list[Word]]:
    from vidcause.media.speech import Transcriber  # torch takes seconds to import, and most shards never need it

    return Transcriber(model)


def transcribed(video: Video, sound: str | None, model: Model, failures: Failures) -> Video:
    target = spoken_words(video, model)
    if is_whole(target) or (video := failures.applied(video)).status != "kept":
        return video
    if not sound or not (video.path or Path(sound).exists()):
        return video.marked("pending", "not downloaded yet")
    try:
        write_words(target, _transcriber(model)(Path(sound)))
    except BadTranscript as problem:
        return video.marked("dropped", str(problem))
    except BadVideo as problem:
        failures.add(video.key, str(problem))
    return failures.applied(video)


def main(shard: Path, model: Path, out: Path) -> None:
    videos, fetched, whisper, failures = read_videos(shard), read_json(shard), read_model(model), Failures()
    sounds = {video.video_id: video.path for video in videos if video.path and not has_captions(video)}
    sounds |= fetched.get("sounds", {})
    words, progress = {}, Progress("Transcribing", len(sounds))
    for index, video in enumerate(videos):
        if video.status == "kept" and video.video_id in sounds:
            videos[index] = transcribed(video, sounds[video.video_id], whisper, failures)
            if videos[index].status == "kept":
                words[video.video_id] = spoken_words(video, whisper)
            progress.advance()
    write_videos(out, videos, words.values(), captions=fetched.get("captions", {}), words=words)


if __name__ == "__main__":
    job.run(main)
