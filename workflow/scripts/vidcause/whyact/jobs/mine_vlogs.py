"""Finds the candidate clips in a shard's transcripts."""

from dataclasses import asdict, replace
from pathlib import Path

from vidcause.corpus.captions.files import read_captions
from vidcause.corpus.captions.table import read_words, write_words
from vidcause.corpus.filters import DurationFilter
from vidcause.corpus.measurements import Failures, Measurement
from vidcause.corpus.misread import PICTURES, at_hand
from vidcause.files import digest, read_json, read_record, write_json
from vidcause.media.words import BadTranscript
from vidcause.progress import Progress
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.base_forms import check_base_forms
from vidcause.whyact.mining.mentions import Mention, find_mentions, within
from vidcause.whyact.mining.settings import Mentions
from vidcause.whyact.mining.stores import caption_words
from vidcause.whyact.mining.transcripts import NO_SPEECH_MODEL, check_words
from vidcause.whyact.mining.vlog import Candidate, Vlog, read_vlogs, write_vlogs


def with_durations(vlogs: list[Vlog]) -> list[Vlog]:
    """Measure the local videos. One that cannot be read fails here."""
    duration, failures = Measurement(DurationFilter()), Failures("duration")
    local = {vlog.video_id: failures.applied(vlog) for vlog in vlogs if vlog.path and vlog.status == "kept"}
    PICTURES.check(at_hand(local.values()))
    duration.measure([video for video in local.values() if video.status == "kept"])

    def measured(vlog: Vlog) -> Vlog:
        return replace(vlog.updated(failures.applied(vlog)), duration_s=duration.recall(vlog).get("value"))

    return [measured(vlog) if vlog.video_id in local else vlog for vlog in vlogs]


def stored_words(vlog: Vlog) -> Path:
    if vlog.words:
        return Path(vlog.words)
    if not vlog.captions:
        raise BadTranscript(NO_SPEECH_MODEL)
    if not is_whole(target := caption_words(vlog)):
        words = read_captions(Path(vlog.captions))
        confirm(vlog.captions, vlog.captions_key or "")
        write_words(target, words)
    return target


def mined(vlog: Vlog, actions: list[str], settings: Mentions, store: Store) -> Vlog:
    try:
        table = stored_words(vlog)
        if not read_record(path := store.path(digest(table))):
            words = read_words(table)
            check_words(words, vlog.duration_s)
            found = within(find_mentions(words, actions, settings), vlog.duration_s)
            write_json(path, {"mentions": list(map(asdict, found))}, indent=None)
    except BadTranscript as problem:
        return replace(vlog, words=None).marked("dropped", str(problem))
    candidates = tuple(Candidate(Mention(**fields)) for fields in read_json(path)["mentions"])
    return replace(vlog, words=str(table), candidates=candidates)


def main(shard: Path, settings: Mentions, actions: list[str], out: Path, sheet: Path | None = None) -> None:
    """`sheet` is the user's file that `actions` come from."""
    if sheet:
        check_base_forms(actions, sheet)
    store = Store("mentions", actions=actions, **settings.model_dump())
    vlogs = with_durations(read_vlogs(shard))
    progress = Progress("Mining transcripts", len(vlogs))
    for index, vlog in enumerate(vlogs):
        if vlog.status == "kept":
            vlogs[index] = mined(vlog, actions, settings, store)
        progress.advance()
    write_vlogs(out, vlogs)
