"""What a category costs when its features are stored: against the last release, and as categories grow in number.

A folder in which the release has encoded `real/table` may be named, which saves doing that first.
"""

import json
import shutil
import sys
import uuid
from pathlib import Path

import pandas as pd

from inputs import noise_videos, quick_encoder
from locate import race, released
from timing import project, test_data, vidcause

TARGET = "results/changeit/metrics.json"
CONFIG = {"changeit": {"categories": "sheet.csv", "methods": ["guided"]}}


def against_release(table: Path, encoded: Path | None) -> None:
    sheet = pd.read_csv(table / "categories.csv").assign(videos=str(table / "videos"))
    sheet[["initial", "action", "end"]] += f" {uuid.uuid4().hex[:4]}"  # so that no phrase is remembered
    with project(CONFIG):
        sheet.to_csv("sheet.csv", index=False)
        if not encoded:
            released("run", f"results/changeit/{sheet.category[0]}/videos.parquet")
        shutil.copytree((encoded or Path()) / "results/store", "store")

        def timed(command):
            for folder in ("results", ".snakemake"):
                shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree("store", "results/store")
            return command("run", TARGET)

        race(f"{len(sheet)} categories from stored features, against the release", timed(released), timed(vidcause))


def with_categories(count: int) -> None:
    with project(CONFIG):
        Path("config.yaml").write_text(json.dumps(CONFIG | {"encoder": quick_encoder()}))
        noise_videos(1, 5)
        rows = "".join(f"c{number},videos,a,b,c\n" for number in range(count))
        Path("sheet.csv").write_text(f"category,videos,initial,action,end\n{rows}")
        run = vidcause("run", TARGET, "--until", "collect_videos")
    print(f"Listing and collecting {count} categories: {run.wall_s / count:.2f} s each, CPU {run.cpu_s / count:.2f} s")


if __name__ == "__main__":
    against_release(test_data() / "real/table", Path(sys.argv[1]).absolute() if sys.argv[1:] else None)
    with_categories(20)
    with_categories(400)
