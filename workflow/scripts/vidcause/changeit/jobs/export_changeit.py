"""Writes the video lists, thresholds and annotations as the published ChangeIt lays them out."""

import re
from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import match_labels
from vidcause.changeit.labels import Labels, plain_id, read_category_labels
from vidcause.changeit.sheet import Category
from vidcause.corpus.ids import ID
from vidcause.tables.sheets import write_rows

MEANINGS = ("background/noannotation", "state1", "action", "state2")  # as the published labels.csv names them


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a cell as a formula. A YouTube id may start with `-`, but can call nothing."""
    return f"'{cell}" if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(ID, cell) else cell


def write_labels(folder: Path, labels: dict[str, Labels], videos: pd.DataFrame) -> None:
    """Of the kept videos. A per-second file is written as it came, whatever its video's length."""
    fitted, _ = match_labels(labels, videos)
    for video_id in videos.video_id[videos.status == "kept"]:
        if own := labels.get(plain_id(video_id)):
            seconds = (own if own.per_second else fitted[video_id]).each_second()
            write_rows(trace.makes(folder / f"{video_id}.fps1.csv"), enumerate(seconds.tolist()))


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

        (out / "annotations" / category.name).mkdir(parents=True, exist_ok=True)
        trace.reads(videos := file.with_name("videos.parquet"))
        for kind, source in (("annotations", category.annotations), ("examples", category.examples)):
            write_labels(
                out / kind / category.name, read_category_labels(source, category.name), pd.read_parquet(videos)
            )
    write_rows(trace.makes(out / "categories.csv"), thresholds)
    write_rows(labels, [("LABEL_ID", "MEANING"), *enumerate(MEANINGS)])
