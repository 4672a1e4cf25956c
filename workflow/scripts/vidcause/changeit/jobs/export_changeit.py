"""Writes the video lists, thresholds and annotations as the published ChangeIt lays them out."""

import re
from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import match_labels
from vidcause.changeit.labels import plain_id, read_category_labels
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
        scores = zip(table.video_id.map(as_text), table.score.fillna(1).map("{:.8f}".format), strict=True)
        write_rows(trace.makes(out / "videos" / f"{category.name}.csv"), scores)
        title = category.descriptions.get("action", [category.name])[0]
        thresholds.append((category.name, as_text(title), f"{table.threshold.fillna(0).iloc[0]:.8f}"))

        folder, listed = out / "annotations" / category.name, set(table.video_id)
        folder.mkdir(parents=True, exist_ok=True)
        annotations = read_category_labels(category.annotations, category.name)
        fitted, _ = match_labels(annotations, pd.read_parquet(file.with_name("videos.parquet")))
        for video_id in listed:
            # A per-second file is written as it came, whatever its video's length.
            own = annotations.get(plain_id(video_id))
            if own := own if own and own.per_second else fitted.get(video_id):
                write_rows(trace.makes(folder / f"{video_id}.fps1.csv"), enumerate(own.each_second().tolist()))
    write_rows(trace.makes(out / "categories.csv"), thresholds)
    write_rows(labels, [("LABEL_ID", "MEANING"), *enumerate(MEANINGS)])
