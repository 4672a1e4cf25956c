"""Gathers a category's shards into videos.parquet, which accounts for every listed video."""

from pathlib import Path

import pandas as pd

from vidcause import job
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


def main(shards: list[Path], held_out: tuple[str, ...], out: Path) -> None:
    manifests = map(read_json, shards)
    rows = [video | manifest["columns"].get(video["key"], {}) for manifest in manifests for video in manifest["videos"]]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS).sort_values("video_id")
    table["held_out"] = table["video_id"].isin(held_out)
    write_table(out, table)


if __name__ == "__main__":
    job.run(main)
