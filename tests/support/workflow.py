import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
QUICK_ENCODER = "support.quick_encoder:QuickEncoder"  # it starts in no time, since it needs no torch


def command(directory, config, *arguments):
    """Snakemake as users call it, on a config that is written into `directory`."""
    (directory / "config.yaml").write_text(yaml.safe_dump(config))
    where = ["--snakefile", ROOT / "Snakefile", "--directory", directory, "--configfile", directory / "config.yaml"]
    return [sys.executable, "-m", "snakemake", *map(str, [*arguments, "--cores", 16, *where])]


def snakemake(directory, config, *arguments, fails=False, env=None):
    """Run the workflow, check that it succeeds (or fails), and return all that it printed."""
    done = subprocess.run(
        command(directory, config, *arguments),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | (env or {}),
    )
    assert bool(done.returncode) == fails, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def jobs_run(output):
    """The rule of each job that a run started, in order."""
    return re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):$", output, re.MULTILINE)
