"""`locate` from three phrases against the last release and a zero-shot script, and the demo against the release.

`--short` times the command on 11 s of video alone.
"""

import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from unittest.mock import patch

from inputs import footage, looped
from timing import Run, compare, plain, project, vidcause
from vidcause.config import Config

RELEASE = "2f6286c"
PHRASES = {"initial": "an empty glass", "action": "pouring water into a glass", "end": "a full glass of water"}


def released(*arguments: object) -> Run:
    """The command as it was in the release, taken from this repository's history."""
    with tempfile.TemporaryDirectory() as folder:
        tree = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "-xC", folder], input=tree, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", f"{folder}/workflow/scripts"], check=True)
        with patch.dict(os.environ, PYTHONPATH=f"{folder}/workflow/scripts"):
            return vidcause(*arguments)


def command(video: Path, ending: str = "") -> list[object]:
    return ["locate", video, *(word for state, phrase in PHRASES.items() for word in (f"--{state}", phrase + ending))]


def race(name: str, baseline: Run, ours: Run) -> None:
    compare(name, baseline.wall_s, ours.wall_s)
    print(f"    baseline {baseline}\n    vidcause {ours}")


def demo(run) -> Run:
    with project({}):
        Path("config.yaml").unlink()
        return run("run", "results/changeit/metrics.json")


if __name__ == "__main__":
    youtube = footage("youtube")
    with project({}):
        vidcause(*command(youtube[0]))  # converts the model
        before, unseen = released(*command(youtube[0])), f" {uuid.uuid4().hex[:8]}"
        race("11 s, new phrases, against the release", before, vidcause(*command(youtube[0], unseen)))
        race("11 s, phrases used before, against the release", before, vidcause(*command(youtube[0])))
        if "--short" in sys.argv:
            sys.exit()
        with patch.dict(os.environ, HF_ASSETS_CACHE=str(Path("empty").absolute())):
            race("11 s, the first call on a machine, against the release", before, vidcause(*command(youtube[0])))
        for length, video in {"11 s": youtube[0], "180 s": looped(youtube[1], 180, Path("long.mp4"))}.items():
            usual = plain("locate", Config().encoder, video, *PHRASES.values())
            race(f"{length}, against the zero-shot script", usual, vidcause(*command(video)))
    race("The demo, against the release", demo(released), demo(vidcause))
