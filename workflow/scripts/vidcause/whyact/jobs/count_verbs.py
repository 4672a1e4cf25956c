"""Counts, for every verb in a shard's transcripts, the candidate clips that it would give."""

from collections import Counter
from pathlib import Path

from vidcause.corpus.captions.table import read_words
from vidcause.files import digest, read_json, read_record, write_json
from vidcause.progress import Progress
from vidcause.store.stages import Store
from vidcause.whyact.mining.mentions import find_mentions
from vidcause.whyact.mining.settings import Clips, Mentions
from vidcause.whyact.mining.vlog import read_vlogs


def main(shard: Path, settings: Mentions, limits: Clips, out: Path) -> None:
    store = Store("verbs", **settings.model_dump())
    duration = limits.duration_filter
    tables = [vlog.words for vlog in read_vlogs(shard) if vlog.words]
    clips: Counter[str] = Counter()
    progress = Progress("Tagging every verb", len(tables))
    for table in tables:
        path = store.path(digest(table))
        if not read_record(path):
            found = find_mentions(read_words(Path(table)), None, settings, need_marker=False)
            write_json(path, {"verbs": [(m.action, m.marker, m.end_s - m.start_s) for m in found]}, indent=None)
        for verb, marker, length_s in read_json(path)["verbs"]:
            clips[verb] += bool(marker) and not duration.verdict(length_s)
        progress.advance()
    write_json(out, {"clips": clips}, indent=None)
