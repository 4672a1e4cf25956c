"""The speech of one video, heard once and then kept."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from vidcause.corpus.captions.table import read_words, write_words
from vidcause.corpus.misread import SPEECH, at_hand
from vidcause.corpus.video import Video
from vidcause.files import read_record, write_json
from vidcause.media.runtime.cache import model_cache
from vidcause.media.speech import Transcriber
from vidcause.media.words import BadTranscript, Word
from vidcause.models import Model
from vidcause.store.fingerprints import confirm
from vidcause.store.versions import version
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.stores import spoken_words

_transcriber = cache(Transcriber)


def heard_words(video: Video, model: Model, sound: Callable[[], Path], in_project: bool = True) -> list[Word]:
    """From the project's store or else the user's cache. `sound` gives the file, and is called only if need be.

    Raises BadTranscript, whose reason is kept too, if nothing is said in English.
    """
    if in_project:
        SPEECH.check(at_hand([video]), isolated=False)
        table = spoken_words(video, model)
    else:
        table = model_cache(model) / f"transcripts-{version('spoken_words')}" / f"{video.key}.parquet"
    if not is_whole(table):
        verdict = table.with_suffix(".json")
        if reason := read_record(verdict).get("reason"):
            raise BadTranscript(reason)
        file = sound()
        try:
            words = _transcriber(model)(file)
        except BadTranscript as problem:
            confirm(file, video.key)
            write_json(verdict, {"reason": str(problem)})
            raise
        confirm(file, video.key)
        write_words(table, words)
    return read_words(table)
