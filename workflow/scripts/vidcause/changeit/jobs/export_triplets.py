"""Writes the frame triplets as an image folder with a metadata table, which Hugging Face `datasets` loads."""

import shutil
from pathlib import Path

import pandas as pd
import yaml

from vidcause import trace
from vidcause.changeit.sheet import STATES, Category
from vidcause.changeit.stills import NOT_FOUND
from vidcause.corpus.video import count_reasons
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.progress import log
from vidcause.tables.parquet import write_table

# `datasets` turns each column named `<name>_file_name` into an image called `<name>`.
FILE_COLUMNS = [f"{state}_file_name" for state in STATES]
TEXT_COLUMNS = ["category", "video_id", "title", "url", "method", *(f"{state}_description" for state in STATES)]
NUMBER_COLUMNS = [
    *(f"{state}_{time}" for state in STATES for time in ("s", "start_s", "stop_s")),
    *("duration_s", "score", "confidence", "found", "relevance", "threshold", "weight", "given"),
]
CARD = """\
---
{header}---
# Changes of state{demo}

{count:,} triplets of frames (initial state, action, end state) in {categories}, mined by vidcause.
A model chose the frames, and no person has checked them, unless `given` says that they come from labels.
`found` says whether the change seems to be in the video at all, and `confidence` how surely.
The `test` split, if there is one, holds the annotated videos, which trained nothing.
The frames remain the property of the videos' owners.

Videos left out: {left_out}.
"""


def category_rows(category: Category, videos: Path, relevance: Path, predictions: Path) -> pd.DataFrame:
    table = pd.read_parquet(predictions, filters=[("seed", "==", 0)]).merge(pd.read_parquet(videos), on="video_id")
    table = table.merge(pd.read_parquet(relevance).rename(columns={"score": "relevance"}), on="video_id")
    words = {f"{state}_description": " | ".join(category.descriptions.get(state, ())) for state in STATES}
    files = {f"{state}_file_name": f"{category.name}/" + table.key + f"_{state}.jpg" for state in STATES}
    split = table.held_out.map({True: "test", False: "train"})
    return table.assign(category=category.name, split=split, **words, **files)


def main(
    categories: tuple[Category, ...],
    videos: list[Path],
    relevance: list[Path],
    predictions: list[Path],
    frames: list[Path],
    dataset: str,
    card: Path,
) -> None:
    """Each list has a file for each category."""
    out, parts, left_out = card.parent, [], []
    for category, *tables, manifest in zip(categories, videos, relevance, predictions, frames, strict=True):
        saved = read_json(manifest)
        left_out += saved["left_out"].values()
        if not saved["frames"]:
            continue
        rows = category_rows(category, *tables)
        parts.append(
            rows[rows.video_id.isin(saved["frames"])].sort_values("confidence", ascending=False, kind="stable")
        )
        for row in parts[-1].to_dict("records"):
            (out / row["split"] / category.name).mkdir(parents=True, exist_ok=True)
            for source, column in zip(saved["frames"][row["video_id"]], FILE_COLUMNS, strict=True):
                shutil.copyfile(source, trace.makes(out / row["split"] / row[column]))
    reasons = count_reasons(left_out)
    if not parts:
        unseen = set(left_out) == {NOT_FOUND}
        advice = "Give an example, or set `changeit.export_not_found: true`" if unseen else "Put the videos back"
        raise UserError(f"There are no frames to export ({reasons}). {advice}, and run this again.")

    table = pd.concat(parts)
    # A column without any value must have the same type in both splits.
    table[TEXT_COLUMNS] = table[TEXT_COLUMNS].astype("string")
    splits = [split for split in ("train", "test") if split in set(table.split)]
    for split in splits:
        rows = table.loc[table.split == split, [*FILE_COLUMNS, *TEXT_COLUMNS, *NUMBER_COLUMNS]]
        write_table(trace.makes(out / split / "metadata.parquet"), rows)
    # Named here, the splits are not guessed from folders, of which a category's may be called `test`.
    files = [{"split": split, "path": f"{split}/**"} for split in splits]
    text = CARD.format(
        header=yaml.safe_dump({"configs": [{"config_name": "default", "data_files": files}]}),
        demo=" (demo: the videos are drawn by the workflow)" if dataset == "demo" else "",
        count=len(table),
        categories=", ".join(table.category.unique()),
        left_out=reasons,
    )
    card.write_text(text, encoding="utf-8")
    log.info("%d triplets are in %s. Videos left out: %s.", len(table), out, reasons)
