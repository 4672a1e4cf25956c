"""Joins the shards into clips.parquet and videos.parquet."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pyarrow as pa

from vidcause import job
from vidcause.corpus.video import Video, count_reasons, read_videos, refuse_pending
from vidcause.files import read_json
from vidcause.progress import log
from vidcause.tables.parquet import write_table
from vidcause.whyact.mining.actions import read_actions

TEXT, NUMBER, COUNT = pa.string(), pa.float64(), pa.int64()
CLIP_COLUMNS = {
    **{"clip_id": TEXT, "video_id": TEXT, "action": TEXT, "start_s": NUMBER, "end_s": NUMBER, "verb_s": NUMBER},
    **{"sentence_before": TEXT, "sentence": TEXT, "sentence_after": TEXT, "verb_offset": COUNT},
    **{"marker": TEXT, "marker_distance": COUNT, "reasons": pa.list_(TEXT)},
    **{"motion": NUMBER, "path": TEXT, "status": TEXT, "reason": TEXT},
}
VIDEO_COLUMNS = {
    **{"video_id": TEXT, "status": TEXT, "reason": TEXT, "duration_s": NUMBER, "title": TEXT, "url": TEXT},
    **{"candidate_clips": COUNT, "kept_clips": COUNT},
}


def final_verdict(video: Video, candidates: int, kept: int) -> Video:
    if video.status != "kept" or kept:
        return video
    reason = f"no clip kept: of {candidates} found" if candidates else "no action near a causal marker"
    return video.marked("dropped", reason)


def _table(rows: list[dict], columns: dict[str, pa.DataType]) -> pd.DataFrame:
    return pa.Table.from_pylist(rows, pa.schema(columns)).to_pandas()


def main(shards: list[Path], allow_missing: bool, clips: Path, videos: Path, sheet: Path | None = None) -> None:
    listed = sorted((video for shard in shards for video in read_videos(shard)), key=lambda video: video.video_id)
    if not allow_missing:
        refuse_pending(listed, "vlogs")
    actions = read_actions(sheet)
    # Words that share one time, in faulty captions, could give an id twice.
    found = {clip["clip_id"]: clip for shard in shards for clip in read_json(shard)["clips"]}.values()
    rows = [clip | {"reasons": actions[clip["action"]]} for clip in found]
    rows.sort(key=lambda row: (row["video_id"], row["verb_s"], row["action"]))
    candidates = Counter(row["video_id"] for row in rows)
    kept = Counter(row["video_id"] for row in rows if row["status"] == "kept")
    judged = [final_verdict(video, candidates[video.video_id], kept[video.video_id]) for video in listed]
    counted = [vars(v) | {"candidate_clips": candidates[v.video_id], "kept_clips": kept[v.video_id]} for v in judged]
    write_table(clips, _table(rows, CLIP_COLUMNS))
    write_table(videos, _table(counted, VIDEO_COLUMNS))
    log.info("Vlogs: %s", count_reasons(video.reason for video in judged))
    log.info("Clips: %s", count_reasons(row["reason"] for row in rows))


if __name__ == "__main__":
    job.run(main)
