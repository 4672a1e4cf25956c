"""Joins the shards into statements.parquet, and groups like reasons."""

from pathlib import Path

import pyarrow as pa

from vidcause import trace
from vidcause.corpus.video import count_reasons, refuse_pending
from vidcause.files import read_json
from vidcause.models import read_model
from vidcause.progress import log
from vidcause.tables.parquet import write_table
from vidcause.whyact.mining.similar import embedder
from vidcause.whyact.mining.tables import COUNT, NUMBER, TEXT, as_table
from vidcause.whyact.mining.vlog import read_vlogs
from vidcause.whyact.statements.groups import group_rows, with_groups, write_sheet

STATEMENT_COLUMNS = {
    **{"video_id": TEXT, "time_s": NUMBER, "verb": TEXT, "action": TEXT, "reason": TEXT, "marker": TEXT},
    **{"confidence": NUMBER, "particle": TEXT, "negated": pa.bool_(), "start_s": NUMBER, "stop_s": NUMBER},
    **{"title": TEXT, "url": TEXT, "path": TEXT},
}
GROUP_COLUMNS = {"action": TEXT, "group": TEXT, "count": COUNT, "videos": COUNT, "quotes": pa.list_(TEXT)}


def main(
    transcripts: list[Path],
    shards: list[Path],
    model: Path,
    min_confidence: float,
    min_cosine: float,
    allow_missing: bool,
    statements: Path,
    groups: Path,
    sheet: Path,
) -> None:
    vlogs = sorted((vlog for shard in transcripts for vlog in read_vlogs(shard)), key=lambda vlog: vlog.video_id)
    if not allow_missing:
        refuse_pending(vlogs, "vlogs")
    found = {name: rows for shard in shards for name, rows in read_json(shard)["statements"].items()}
    rows = [
        row | {"video_id": vlog.video_id, "title": vlog.title, "url": vlog.url, "path": vlog.path}
        for vlog in vlogs
        for row in found.get(vlog.video_id, [])
        if row["confidence"] >= min_confidence
    ]
    table = with_groups(as_table(rows, STATEMENT_COLUMNS), embedder(read_model(model)), min_cosine)
    summary = group_rows(table)
    write_table(statements, table)
    write_table(groups, as_table(summary, GROUP_COLUMNS))
    write_sheet(trace.makes(sheet, editable=True), summary)
    log.info("Vlogs: %s", count_reasons(vlog.reason for vlog in vlogs))
    log.info("Statements: %d, in %d groups", len(table), len(summary))
