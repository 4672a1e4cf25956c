"""The report and the exported triplets through Snakemake, against a script that only extracts their frames."""

from pathlib import Path

from inputs import CATEGORY, CHANGEIT, TINY, category, footage
from timing import compare, plain, project, vidcause


def race(files: list[Path]) -> None:
    with project({"encoder": TINY, "changeit": CHANGEIT | {"methods": "guided", "export_not_found": True}}):
        category(files, tiny=True)
        vidcause("run", "results/changeit/metrics.json")
        baseline_s = plain("frames", CATEGORY).wall_s
        for target in ("results/report/index.html", "results/export/triplets"):
            compare(f"{target}, {len(files)} videos", baseline_s, vidcause("run", target).wall_s)


if __name__ == "__main__":
    race(footage("youtube"))
    race([file for kind in ("youtube", "vlogs", "lamp", "pouring") for file in footage(kind)])
