"""Writes the video lists, thresholds and annotations as the published ChangeIt lays them out."""

import re
from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.changeit.sheet import Category
from vidcause.corpus.ids import ID
from vidcause.tables.sheets import write_rows

MEANINGS = ("background/noannotation", "state1", "action", "state2")  # as the published labels.csv names them


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a cell as a formula. A YouTube id may start with `-`, but can call nothing."""
    return f"'{cell}" if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(ID, cell) else cell


def main(categories: tuple[Category, ...], relevance: list[Path], labels: Path) -> None:
    out = labels.parent
    thresholds = [("DIR_NAME", "ACTION_NAME", "CENTERING_PARAM")]
    for category, file in zip(categories, relevance, strict=True):
        table = pd.read_parquet(file).sort_values("score", ascending=False, kind="stable")
        if table.empty:
            continue
        # The published three decimals would merge scores against text, whose spread is far smaller.
        scores = zip(table.video_id.map(as_text), table.score.map("{:.8f}".format), strict=True)
        write_rows(trace.makes(out / "videos" / f"{category.name}.csv"), scores)
        title = category.descriptions.get("action", [category.name])[0]
        thresholds.append((category.name, as_text(title), f"{table.threshold.fillna(0).iloc[0]:.8f}"))

        folder, listed = out / "annotations" / category.name, set(table.video_id)
        folder.mkdir(parents=True, exist_ok=True)
        for video_id, annotation in annotation_files(category.annotations).items():
            if video_id in listed:
                write_rows(trace.makes(folder / f"{video_id}.fps1.csv"), enumerate(read_labels(annotation)))
    write_rows(trace.makes(out / "categories.csv"), thresholds)
    write_rows(labels, [("LABEL_ID", "MEANING"), *enumerate(MEANINGS)])
