"""Joins the shards into clips.parquet and videos.parquet."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vidcause.corpus.video import count_reasons, refuse_pending
from vidcause.progress import log
from vidcause.tables.parquet import write_table
from vidcause.whyact.mining.tables import CLIP_COLUMNS, VIDEO_COLUMNS, as_table
from vidcause.whyact.mining.vlog import Candidate, Vlog, read_vlogs


def clip_row(vlog: Vlog, candidate: Candidate, reasons: Sequence[str]) -> dict[str, Any]:
    mention = candidate.mention
    return vars(mention) | {
        "clip_id": f"{vlog.video_id}_{mention.action}_{mention.verb_s:.3f}",
        "video_id": vlog.video_id,
        "reasons": reasons,
        "motion": candidate.motion,
        "path": candidate.path,
        "status": "dropped" if candidate.reason else "kept",
        "reason": candidate.reason,
    }


def video_row(vlog: Vlog, candidates: int, kept: int) -> dict[str, Any]:
    if vlog.status == "kept" and not kept:
        reason = f"no clip kept: of {candidates} found" if candidates else "no action near a causal marker"
        vlog = vlog.marked("dropped", reason)
    return vars(vlog) | {"candidate_clips": candidates, "kept_clips": kept}


def main(shards: list[Path], actions: dict[str, list[str]], allow_missing: bool, clips: Path, videos: Path) -> None:
    vlogs = sorted((vlog for shard in shards for vlog in read_vlogs(shard)), key=lambda vlog: vlog.video_id)
    if not allow_missing:
        refuse_pending(vlogs, "vlogs")
    found = [clip_row(vlog, each, actions[each.mention.action]) for vlog in vlogs for each in vlog.candidates]
    # Words that share one time, in faulty captions, could give an id twice.
    rows = list({row["clip_id"]: row for row in found}.values())
    rows.sort(key=lambda row: (row["video_id"], row["verb_s"], row["action"]))
    candidates = Counter(row["video_id"] for row in rows)
    kept = Counter(row["video_id"] for row in rows if row["status"] == "kept")
    judged = [video_row(vlog, candidates[vlog.video_id], kept[vlog.video_id]) for vlog in vlogs]
    write_table(clips, as_table(rows, CLIP_COLUMNS))
    write_table(videos, as_table(judged, VIDEO_COLUMNS))
    log.info("Vlogs: %s", count_reasons(row["reason"] for row in judged))
    log.info("Clips: %s", count_reasons(row["reason"] for row in rows))
