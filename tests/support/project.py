"""A small ChangeIt project whose runs are quick, and what it takes to compare its results with a clean run's."""

import json
import shutil
from pathlib import Path

import pandas as pd

from support.videos import noise_video
from support.workflow import QUICK_ENCODER, snakemake

METRICS, REPORT = "results/changeit/metrics.json", "results/report/index.html"
EXPORTS = ("results/export/triplets", "results/export/changeit")
# The store is compared through what is made from it. Categories that left the sheet are kept on purpose.
NOT_COMPARED = ("store", "logs", "removed", "models")


class Project:
    def __init__(self, folder, **changeit):
        self.folder = Path(folder).absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = {
            "categories": "sheet.csv",
            "methods": ["guided"],
            "training": {"seeds": 1},
            "export_not_found": True,
        }
        self.config = {"encoder": QUICK_ENCODER, "changeit": settings | changeit}
        self.rows = {}

    def add_category(self, name, videos=None, phrases=("whole", "cutting", "cut"), annotations=""):
        self.rows[name] = [videos or name, *phrases, annotations]

    def add_video(self, path, seconds=6, seed=0):
        return noise_video(self.folder / path, seconds, seed, fps=1)

    def annotate(self, path, labels):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text("".join(f"{second},{label}\n" for second, label in enumerate(labels)))

    def write_sheet(self):
        lines = [",".join([name, *cells]) for name, cells in self.rows.items()]
        (self.folder / "sheet.csv").write_text("\n".join(["category,videos,initial,action,end,annotations", *lines]))

    def run(self, *arguments, **options):
        self.write_sheet()
        return snakemake(self.folder, self.config, *(arguments or [METRICS]), **options)

    def videos(self, category):
        return pd.read_parquet(self.folder / f"results/changeit/{category}/videos.parquet").set_index("video_id")

    def read(self, path=METRICS):
        return json.loads((self.folder / path).read_text())

    def copy(self, folder, results=True, copy_function=shutil.copy2):
        """As `cp -a old/* new/`, which leaves out .snakemake."""
        ignored = shutil.ignore_patterns(".snakemake", "__pycache__", *([] if results else ["results"]))
        shutil.copytree(self.folder, folder, ignore=ignored, copy_function=copy_function)
        other = Project(folder)
        other.config, other.rows = json.loads(json.dumps([self.config, self.rows]))
        return other

    def results(self):
        root = self.folder / "results"
        files = (file.relative_to(root) for file in root.rglob("[!.]*") if file.is_file())
        return {file for file in files if file.parts[0] not in NOT_COMPARED}


def assert_as_clean(project, scratch, *targets):
    """Every file of a clean run is there, and the same. Returns the files that a clean run does not have."""
    clean = project.copy(scratch, results=False)
    clean.run(*targets)
    assert not clean.results() - project.results()
    for name in sorted(clean.results()):
        ours, theirs = (side.folder / "results" / name for side in (project, clean))
        if name.suffix == ".parquet":
            pd.testing.assert_frame_equal(
                pd.read_parquet(ours), pd.read_parquet(theirs), check_exact=True, obj=str(name)
            )
        else:
            assert ours.read_bytes() == theirs.read_bytes(), name
    return project.results() - clean.results()
