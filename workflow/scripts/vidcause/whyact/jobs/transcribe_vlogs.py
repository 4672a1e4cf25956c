"""Transcribes the videos of a shard that have no captions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from vidcause.corpus.captions.table import write_words
from vidcause.corpus.measurements import Failures
from vidcause.corpus.misread import SPEECH, at_hand
from vidcause.errors import BadVideo
from vidcause.media.words import BadTranscript, Word
from vidcause.models import Model, read_model
from vidcause.progress import Progress
from vidcause.store.fingerprints import confirm
from vidcause.tables.parquet import is_whole
from vidcause.whyact.mining.stores import spoken_words
from vidcause.whyact.mining.vlog import Vlog, read_vlogs, write_vlogs


@cache
def _transcriber(model: Model) -> Callable[[Path], list[Word]]:
    from vidcause.media.speech import Transcriber  # torch takes seconds to import, and most shards never need it

    return Transcriber(model)


def transcribed(vlog: Vlog, model: Model, failures: Failures) -> Vlog:
    target = spoken_words(vlog, model)
    if not is_whole(target):
        if (vlog := vlog.updated(failures.applied(vlog))).status != "kept":
            return vlog
        if not vlog.path and not (vlog.sound and Path(vlog.sound).exists()):
            return vlog.marked("pending", "not downloaded yet")
        try:
            words = _transcriber(model)(file := Path(str(vlog.path or vlog.sound)))
            confirm(file, vlog.key)
            write_words(target, words)
        except BadTranscript as problem:
            return vlog.marked("dropped", str(problem))
        except BadVideo as problem:
            failures.add(vlog.key, str(problem))
            return vlog.marked("failed", str(problem))
    return replace(vlog, words=str(target))


def main(shard: Path, model: Path, out: Path) -> None:
    vlogs, whisper, failures = read_vlogs(shard), read_model(model), Failures("speech")
    wanted = [n for n, vlog in enumerate(vlogs) if vlog.status == "kept" and not (vlog.captions or vlog.words)]
    SPEECH.check(at_hand(vlogs[n] for n in wanted))
    progress = Progress("Transcribing", len(wanted))
    for index in wanted:
        vlogs[index] = transcribed(vlogs[index], whisper, failures)
        progress.advance()
    write_vlogs(out, vlogs)
