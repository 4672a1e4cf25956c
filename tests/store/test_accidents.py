"""Random edits and accidents, with runs between them. Each sequence has to end as a clean run does.

For a long run: VIDCAUSE_TEST_STEPS=200 pytest -s tests/store/test_accidents.py
"""

import os
import random
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.project import EXPORTS, METRICS, REPORT, Project, assert_as_clean
from support.workflow import ROOT, command

STEPS = int(os.environ.get("VIDCAUSE_TEST_STEPS", 10))
SEQUENCE = 20  # steps
EVERYTHING = (METRICS, REPORT, *EXPORTS)
CATEGORIES = ("apple", "egg")
SETTINGS = {
    "max_duration_s": [None, 7],
    "max_videos": [None, 2],
    "motion": [None, {"frame_step": 1, "max_correlation": 0.05}],
    "methods": [["guided"], ["zero_shot"]],
    "training": [{"seeds": 1}, {"seeds": 2, "top_fraction": 0.7}],
}


class Life:
    """Each public method is one thing that can happen to a project."""

    def __init__(self, seed):
        self.rng, self.project = random.Random(seed), Project("project")
        self.lost_ledger = False
        shutil.copy(ROOT / "tests/support/quick_encoder.py", "project/mine.py")
        self.project.config["encoder"] = "mine:QuickEncoder"
        for name in CATEGORIES:
            self.project.add_category(name, annotations=f"labels/{name}")
            # No step touches this one, and no filter drops it, so that there is always something to export.
            self._draw(f"{name}/a fixed one.mp4", 5, moving=True)
            self.project.annotate(f"labels/{name}/a fixed one.csv", "11233")
            for number in range(3):
                self._draw(f"{name}/{number}.mp4")

    def add_or_replace_a_video(self):
        self._draw(f"{self.rng.choice(CATEGORIES)}/{self.rng.randrange(5)}.mp4")

    def remove_a_video(self):
        for file in self._pick("[ae]*/?.mp4"):
            file.unlink()

    def swap_two_names(self):
        if len(files := self._pick("[ae]*/?.mp4", 2)) == 2:
            spare = files[0].rename(self.project.folder / "spare")
            files[1].rename(files[0])
            spare.rename(files[1])

    def copy_a_video(self):
        for file in self._pick("[ae]*/*.mp4"):
            shutil.copy2(file, self.project.folder / self.rng.choice(CATEGORIES) / f"twin {self.rng.random()}.mp4")

    def label_a_video(self):
        labels = sorted(self.rng.choices("0123", k=7))
        self.project.annotate(f"labels/{self.rng.choice(CATEGORIES)}/{self.rng.randrange(5)}.csv", labels)

    def remove_a_label(self):
        for file in self._pick("labels/*/?.csv"):
            file.unlink()

    def change_a_phrase(self):
        self.project.rows[self.rng.choice(list(self.project.rows))][self.rng.randint(1, 3)] = str(self.rng.random())

    def add_or_remove_a_category(self):
        if not self.project.rows.pop("egg", None):
            self.project.add_category("egg", annotations="labels/egg")

    def change_a_setting(self):
        name = self.rng.choice(list(SETTINGS))
        current = self.project.config["changeit"].get(name)
        self.project.config["changeit"][name] = next(value for value in SETTINGS[name] if value != current)

    def change_the_shards(self):
        self.project.config["shard_size"] = self.rng.choice([2, 3, 128])

    def edit_the_encoder(self):
        with (self.project.folder / "mine.py").open("a") as file:
            file.write(f"\nWIDTH = {self.rng.randint(16, 48)}\n")

    def delete_some_results(self):
        for path in self._pick("results/**/*", 4):
            self.lost_ledger |= path.suffix == ".made" or any(path.rglob("*.made"))
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    def cut_some_results_short(self):
        for path in filter(Path.is_file, self._pick("results/**/*.*", 6)):
            self.lost_ledger |= path.suffix == ".made"
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    def delete_snakemakes_records(self):
        shutil.rmtree(self.project.folder / ".snakemake", ignore_errors=True)

    def move_the_project(self):
        old, keeps_times = self.project, self.rng.random() < 0.5
        self.project = old.copy(f"copy {self.rng.random()}", copy_function=shutil.copy2 if keeps_times else shutil.copy)
        shutil.rmtree(old.folder)

    def kill_a_run(self):
        self.project.write_sheet()
        words, jobs = command(self.project.folder, self.project.config, *EVERYTHING), self.rng.randint(1, 10)
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
            for line in run.stderr:
                if not (jobs := jobs - line.startswith("Finished jobid")):
                    break
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
        shutil.rmtree(self.project.folder / ".snakemake/locks", ignore_errors=True)  # as --unlock does

    def run_a_part(self):
        name = self.rng.choice(list(self.project.rows))
        self.project.run(f"results/changeit/{name}/{self.rng.choice(['plan.json', 'videos.parquet', 'metrics.json'])}")

    def run_everything(self):
        self.project.run(*EVERYTHING)

    def _draw(self, path, seconds=None, moving=False):
        self.project.add_video(path, seconds or self.rng.randint(2, 9), 0 if moving else self.rng.randrange(1, 10**6))

    def _pick(self, pattern, count=1):
        files = sorted(self.project.folder.glob(pattern))
        return self.rng.sample(files, min(count, len(files)))


HAPPENINGS = [name for name in vars(Life) if not name.startswith("_")]


@pytest.mark.parametrize("seed", range(-(-STEPS // SEQUENCE)))
def test_any_sequence_ends_as_a_clean_run(seed):
    life = Life(seed)
    life.run_everything()
    for _ in range(min(SEQUENCE, STEPS - seed * SEQUENCE)):
        print(name := life.rng.choice(HAPPENINGS), flush=True)
        getattr(life, name)()
    life.run_everything()
    left = assert_as_clean(life.project, Path("clean").absolute(), *EVERYTHING)
    # Elsewhere, the results of a method that is no longer asked for stay, in case it is asked for again.
    assert life.lost_ledger or not [file for file in left if file.parts[0] in ("report", "export")]
    assert "Nothing to be done" in life.project.run(*EVERYTHING)
