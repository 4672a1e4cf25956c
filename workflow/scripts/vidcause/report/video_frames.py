"""Extracts the three frames of each video of a category."""

from pathlib import Path

import pandas as pd

from vidcause import job
from vidcause.changeit.stills import predicted_stills
from vidcause.report.stills import write_stills
from vidcause.report.videos import read_answers


def main(folder: Path, plan_round: int, out: Path) -> None:
    wanted = predicted_stills(pd.read_parquet(folder / "videos.parquet"), read_answers(folder))
    write_stills(out, wanted, plan_round)


if __name__ == "__main__":
    job.run(main)
