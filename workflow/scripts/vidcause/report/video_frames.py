"""Extracts the three frames of each video of a category."""

from pathlib import Path

import pandas as pd

from vidcause import job
from vidcause.report.stills import Wanted, write_stills
from vidcause.report.videos import MOMENTS, read_answers


def main(folder: Path, plan_round: int, out: Path) -> None:
    table = pd.read_parquet(folder / "videos.parquet").merge(read_answers(folder), on="video_id")
    wanted = [
        Wanted(
            row["video_id"],
            row["key"],
            row["path"] if isinstance(row["path"], str) else None,
            tuple(row[f"{moment}_s"] for moment in MOMENTS),
        )
        for row in table.to_dict("records")
    ]
    write_stills(out, wanted, plan_round)


if __name__ == "__main__":
    job.run(main)
