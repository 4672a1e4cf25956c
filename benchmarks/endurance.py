"""Memory on a three-hour 1080p file, and runs killed at random moments. A tiny encoder stands in for the real one.

python benchmarks/endurance.py [memory] [kills]
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from timing import measure_process, snakemake

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.models import save_tiny_encoder
from support.videos import noise_video

RUN = ["-m", "vidcause.cli", "run"]
TARGET = "results/changeit/metrics.json"
KILLS = 20
SHEET = "category,videos,initial,action,end\nall,../videos,whole,cutting,cut\n"


def start(name: str, config: dict) -> None:
    os.chdir(ROOT)
    Path(name).mkdir()
    os.chdir(name)
    Path("sheet.csv").write_text(SHEET)
    snakemake(Path(), config, TARGET, "--dry-run")


def memory(config: dict) -> None:
    ffmpeg, video = ["ffmpeg", "-nostdin", "-v", "error", "-y"], ROOT / "videos/long.mp4"
    video.parent.mkdir(exist_ok=True)
    minute = "-f lavfi -i testsrc2=s=1920x1080:r=2:d=60 -preset ultrafast -crf 40 -g 10"
    subprocess.run([*ffmpeg, *minute.split(), ROOT / "minute.mp4"], check=True)
    for minutes in (3, 180):
        loop = ["-stream_loop", str(minutes - 1), "-i", ROOT / "minute.mp4", "-c", "copy", video]
        subprocess.run([*ffmpeg, *loop], check=True)
        start(f"{minutes} minutes", config)
        measure_process(f"Encoding {minutes} minutes of 1080p at 2 fps", *RUN, "results/changeit/all/videos.parquet")
    video.unlink()


def kills(config: dict) -> None:
    for seed in range(60):
        noise_video(ROOT / f"videos/{seed}.mp4", 300, seed, fps=1)
    start("clean", config)
    snakemake(Path(), config, TARGET)

    start("killed", config)
    rng, interrupted = random.Random(0), 0
    while interrupted < KILLS:
        with subprocess.Popen([sys.executable, *RUN, TARGET], stderr=subprocess.DEVNULL, start_new_session=True) as run:
            try:
                if run.wait(rng.uniform(1, 11)):
                    sys.exit("A resumed run failed.")
                compare_tables()
                print(f"Equal to a clean run after {interrupted} kills", flush=True)
                start(f"killed {interrupted}", config)
            except subprocess.TimeoutExpired:
                os.killpg(run.pid, signal.SIGKILL)
                interrupted += 1
        snakemake(Path(), config, "--unlock")
    snakemake(Path(), config, TARGET)
    compare_tables()
    print(f"Equal to a clean run after {KILLS} kills")


def compare_tables() -> None:
    clean = ROOT / "clean"
    for path in clean.glob("results/**/*.parquet"):
        pd.testing.assert_frame_equal(pd.read_parquet(path), pd.read_parquet(path.relative_to(clean)), check_exact=True)
    assert (clean / TARGET).read_text() == Path(TARGET).read_text()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        ROOT = Path(folder)
        changeit = {"categories": "sheet.csv", "max_duration_s": None, "methods": ["guided"]}
        settings = {"encoder": str(save_tiny_encoder(ROOT / "encoder")), "changeit": changeit}
        for check in sys.argv[1:] or ["memory", "kills"]:
            {"memory": memory, "kills": kills}[check](settings)
