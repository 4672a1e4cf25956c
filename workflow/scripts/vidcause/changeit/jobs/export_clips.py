"""Writes each occurrence as a clip, with a table of them."""

import shutil
from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.labels import TIMES
from vidcause.changeit.occurrences import file_name
from vidcause.corpus.video import count_reasons
from vidcause.files import atomic
from vidcause.progress import log
from vidcause.tables.labels import guarded
from vidcause.tables.sheets import write_rows

COLUMNS = ["category", "video_id", "title", "url", "clip_start_s", "clip_stop_s", *TIMES, "confidence", "given"]


def _cell(value: object) -> object:
    return "" if pd.isna(value) else guarded(value) if isinstance(value, str) else value


def main(clips: list[Path], listing: Path) -> None:
    table = pd.concat(map(pd.read_parquet, clips)).astype(dict.fromkeys(TIMES, "Int64"))
    rows: list[list[object]] = [["file", *COLUMNS]]
    for row in table[table.left_out == ""].to_dict("records"):
        name = f"{row['category']}/{file_name(row['video_id'])}_{row['start_s']:.0f}-{row['stop_s']:.0f}.mp4"
        with atomic(trace.makes(listing.parent / name)) as partial:
            shutil.copyfile(row["file"], partial)
        rows.append([_cell(name), *(_cell(row[column]) for column in COLUMNS)])
    write_rows(listing, rows, "utf-8-sig")  # or a spreadsheet would garble the titles
    left_out = table.left_out[table.left_out != ""]
    say = log.warning if set(left_out) - {"below the least confidence"} or len(rows) == 1 else log.info
    say("%d clips are in %s. Occurrences left out: %s.", len(rows) - 1, listing.parent, count_reasons(left_out))
