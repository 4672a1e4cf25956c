"""Memory on a three-hour 1080p file and on a large shard, and runs killed at random moments.

python benchmarks/endurance.py [memory] [kills]
"""

import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd

from inputs import CATEGORY, CHANGEIT, TINY, category, ffmpeg, looped, noise_videos
from timing import project, vidcause

TARGET = Path("results/changeit/metrics.json")
CONFIG = {"encoder": TINY, "shard_size": 1000, "changeit": CHANGEIT | {"max_duration_s": None, "methods": "guided"}}
KILLS = 20


def memory() -> None:
    for minutes in (3, 180):
        with project(CONFIG):
            ffmpeg("-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=2:d=60", "-preset", "ultrafast", "-crf", 40, "a.mp4")
            looped(Path("a.mp4"), 60 * minutes, Path("videos/long.mp4"))
            encode(f"{minutes} minutes of 1080p at 2 fps")
    for count in (10, 1000):
        with project(CONFIG):
            noise_videos(count, 10)
            encode(f"One shard of {count:,} videos")


def encode(name: str) -> None:
    category(tiny=True)
    print(f"{name:<64} {vidcause('run', CATEGORY / 'videos.parquet')}", flush=True)


def kills() -> None:
    """Each kill comes after a random share of a clean run's time. A run that finishes is checked, and begun afresh."""
    with project(CONFIG | {"shard_size": 16}):
        noise_videos(60, 300)
        category(tiny=True)
        clean_s = vidcause("run", TARGET).wall_s
        Path("results").rename("clean")
        rng, stored = random.Random(0), []
        while len(stored) < KILLS:
            if is_killed(rng.uniform(0.05, 0.5) * clean_s):
                stored.append(len(list(Path("results/store/features").glob("*/*.parquet"))))
            else:
                compare_tables(len(stored))
        vidcause("run", TARGET)
        compare_tables(KILLS)
        print("Videos in the store at each kill:", *stored)


def is_killed(after_s: float) -> bool:
    command = [sys.executable, "-m", "vidcause.cli", "run", TARGET]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True) as run:
        try:
            if run.wait(after_s):
                sys.exit("A resumed run failed.")
            return False
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            return True


def compare_tables(kills: int) -> None:
    tables = [path.relative_to("clean") for path in Path("clean").rglob("*.parquet")]
    for table in tables:
        clean, resumed = (pd.read_parquet(folder / table) for folder in ("clean", "results"))
        pd.testing.assert_frame_equal(clean, resumed, check_exact=True)
    assert Path("clean/changeit/metrics.json").read_text() == TARGET.read_text()
    litter = len(list(Path("results").rglob("*.partial")))
    print(f"After {kills} kills, {len(tables)} tables equal a clean run's; {litter} half-written files", flush=True)
    shutil.rmtree("results")


if __name__ == "__main__":
    for check in sys.argv[1:] or ["memory", "kills"]:
        {"memory": memory, "kills": kills}[check]()
