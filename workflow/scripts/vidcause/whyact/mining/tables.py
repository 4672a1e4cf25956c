"""The columns of clips.parquet and videos.parquet."""

from typing import Any

import pandas as pd
import pyarrow as pa

from vidcause.whyact.clip import Clip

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
CLIP_FIELDS = ("action", "sentence", "verb_offset", "sentence_before", "sentence_after", "clip_id", "video_id")


def as_table(rows: list[dict[str, Any]], columns: dict[str, pa.DataType]) -> pd.DataFrame:
    return pa.Table.from_pylist(rows, pa.schema(columns)).to_pandas()


def mined_clips(table: pd.DataFrame) -> list[Clip]:
    """Rows of clips.parquet. An action that has no listed reasons gives the methods nothing to choose from."""
    return [
        Clip(
            **{name: row[name] for name in (*CLIP_FIELDS, "start_s", "end_s")},
            reasons=tuple(row["reasons"]),
            path=row["path"] if isinstance(row["path"], str) else None,
        )
        for row in table.to_dict("records")
        if len(row["reasons"])
    ]
