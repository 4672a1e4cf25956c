"""Writes the answers as a label table, which `examples`, `annotations` and `vidcause evaluate` read."""

from pathlib import Path

import pandas as pd

from vidcause.changeit.occurrences import shown_phases, with_videos
from vidcause.progress import log
from vidcause.tables.labels import LabelRow, write_label_table


def main(videos: list[Path], predictions: list[Path], occurrences: list[Path], labels: Path) -> None:
    """Each list has a file for each category."""
    rows = []
    for listed, answered, found in zip(videos, predictions, occurrences, strict=True):
        category, table = listed.parent.name, with_videos(pd.read_parquet(found), pd.read_parquet(listed))
        own = [
            LabelRow(row["video_id"], *phase, category)
            for row in table.to_dict("records")
            for phase in shown_phases(row)
        ]
        lacking = set(pd.read_parquet(answered).video_id) - set(table.video_id)
        own += [LabelRow(video_id, "none", category=category) for video_id in lacking]
        rows += sorted(dict.fromkeys(own), key=lambda row: (row.video_id, row.start_s))
    write_label_table(labels, rows)
    log.info("%d labels are in %s.", len(rows), labels)
