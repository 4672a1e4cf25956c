"""Finds the candidate clips in a shard's transcripts."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from vidcause import job
from vidcause.corpus.captions.files import find_captions, read_captions
from vidcause.corpus.captions.table import read_words, write_words
from vidcause.corpus.measurements import Failures, durations
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.errors import UserError
from vidcause.files import digest, read_json, read_record, write_json
from vidcause.media.words import BadTranscript
from vidcause.progress import Progress
from vidcause.store.stages import Store
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining import MENTIONS_VERSION
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.listing import footage
from vidcause.whyact.mining.mentions import find_mentions, within
from vidcause.whyact.mining.settings import Mentions
from vidcause.whyact.mining.stores import caption_words
from vidcause.whyact.mining.tagging import base_form
from vidcause.whyact.mining.transcripts import NO_SPEECH_MODEL, check_words


def with_durations(videos: list[Video]) -> list[Video]:
    """Measure the local videos. One that cannot be read fails here."""
    duration, failures = durations(), Failures()
    local = {v.video_id: failures.applied(footage(v)) for v in videos if v.path and v.status == "kept"}
    duration.measure([video for video in local.values() if video.status == "kept"], failures)

    def measured(video: Video) -> Video:
        plain = failures.applied(footage(video))
        return replace(plain, key=video.key, duration_s=duration.recall(plain).get("value"))

    return [measured(video) if video.video_id in local else video for video in videos]


def store_captions(video: Video, downloaded: str | None) -> Path:
    target = caption_words(video)
    if not is_whole(target):
        file = find_captions(Path(video.path)) if video.path else downloaded
        if not file:
            raise BadTranscript(NO_SPEECH_MODEL)
        write_words(target, read_captions(Path(file)))
    return target


def candidates(video: Video, table: Path, actions: list[str] | None, settings: Mentions) -> list[dict[str, Any]]:
    store = Store("mentions", version=MENTIONS_VERSION, actions=actions, **settings.model_dump())
    path = store.path(digest(table))
    if not read_record(path):
        words = read_words(table)
        check_words(words, video.duration_s)
        found = within(find_mentions(words, actions, settings), video.duration_s)
        write_json(path, {"mentions": list(map(asdict, found))}, indent=None)
    return list(read_json(path)["mentions"])


def check_base_forms(actions: list[str], sheet: Path) -> None:
    for action in actions:
        if (verb := base_form(action)) not in (action, None):
            raise UserError(f"{sheet}: '{action}' would match nothing. Write '{verb}', which stands for all its forms.")


def main(shard: Path, settings: Mentions, out: Path, sheet: Path | None = None) -> None:
    actions = sorted(read_actions(sheet))
    if sheet:
        check_base_forms(actions, sheet)
    videos, earlier = with_durations(read_videos(shard)), read_json(shard)
    spoken, downloaded = earlier.get("words", {}), earlier.get("captions", {})
    words, mentions, progress = {}, {}, Progress("Mining transcripts", len(videos))
    for index, video in enumerate(videos):
        progress.advance()
        if video.status != "kept":
            continue
        name = video.video_id
        try:
            table = Path(spoken[name]) if name in spoken else store_captions(video, downloaded.get(name))
            mentions[name], words[name] = candidates(video, table, actions, settings), table
        except BadTranscript as problem:
            videos[index] = video.marked("dropped", str(problem))
    write_videos(out, videos, words.values(), words=words, mentions=mentions)


if __name__ == "__main__":
    job.run(main)
