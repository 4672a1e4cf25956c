"""Gathers a category's shards into videos.parquet, which accounts for every listed video."""

from pathlib import Path

import pandas as pd

from vidcause.files import read_json
from vidcause.tables.parquet import write_table

COLUMNS = {
    "video_id": "str",
    "status": "str",
    "reason": "str",
    "duration_s": "float",
    "features": "str",
    "video_features": "str",
    "precision": "str",
    "title": "str",
    "url": "str",
    "path": "str",
    "key": "str",
}


def main(shards: list[Path], held_out: dict[str, str], videos: Path) -> None:
    manifests = map(read_json, shards)
    rows = [video | manifest["columns"].get(video["key"], {}) for manifest in manifests for video in manifest["videos"]]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS).sort_values("video_id")
    table["held_out_as"] = table["video_id"].map(held_out).astype("str")
    table["held_out"] = table["held_out_as"].notna()
    write_table(videos, table)
