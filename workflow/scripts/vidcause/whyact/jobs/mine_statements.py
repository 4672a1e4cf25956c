"""Finds the statements in a shard's transcripts."""

from dataclasses import asdict
from pathlib import Path

from vidcause.corpus.captions.table import read_words
from vidcause.files import digest, read_record, write_json
from vidcause.models import read_model
from vidcause.progress import Progress
from vidcause.store.stages import Store
from vidcause.whyact.mining.vlog import read_vlogs
from vidcause.whyact.statements.finder import Finder
from vidcause.whyact.statements.opening import open_chat
from vidcause.whyact.statements.settings import LanguageModel
from vidcause.whyact.statements.statement import Statement


def main(shard: Path, model: Path, language_model: LanguageModel, out: Path, chat_model: Path | None = None) -> None:
    chat = open_chat(language_model, read_model(chat_model) if chat_model else None)
    finder = Finder(read_model(model), chat)
    store = Store("statements", **finder.model.recipe)
    vlogs = [vlog for vlog in read_vlogs(shard) if vlog.words]
    found, progress = {}, Progress("Finding statements", len(vlogs))
    for vlog in vlogs:
        words = read_words(Path(str(vlog.words)))
        path = store.path(digest(vlog.words))
        if (stored := read_record(path).get("statements")) is None:
            stored = list(map(asdict, finder.by_patterns(words)))
            write_json(path, {"statements": stored}, indent=None)
        statements = finder(words, [Statement(**fields) for fields in stored])
        # Captions can outlast the video.
        found[vlog.video_id] = [
            asdict(one) for one in statements if not vlog.duration_s or one.time_s < vlog.duration_s
        ]
        progress.advance()
    if chat:
        chat.warn()
    write_json(out, {"statements": found}, indent=None)
