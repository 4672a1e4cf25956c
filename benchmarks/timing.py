"""What the benchmarks share: each times vidcause beside a plain baseline, in the same run."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple


def test_data() -> Path:
    folder = os.environ.get("VIDCAUSE_TEST_DATA")
    if not folder:
        print("Skipped: VIDCAUSE_TEST_DATA is not set.")
        sys.exit()
    return Path(folder).resolve()


def cpu_time() -> float:
    """Of this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_of(function: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter) -> float:
    times = []
    for _ in range(repeats):
        start = clock()
        function()
        times.append(clock() - start)
    return min(times)


def compare(name: str, baseline_s: float, ours_s: float) -> None:
    print(
        f"{name:<64} baseline {baseline_s:8.3f} s   vidcause {ours_s:8.3f} s   {baseline_s / ours_s:6.2f}×", flush=True
    )


@contextmanager
def project(config: dict) -> Iterator[None]:
    """Work in an empty folder with this config."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("config.yaml").write_text(json.dumps(config))
        yield


class Run(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_gb: float  # of its largest process
    output: str

    def __str__(self) -> str:
        return f"{self.wall_s:7.1f} s   CPU {self.cpu_s:7.1f} s   {self.peak_gb:.2f} GB"


def python(*arguments: object) -> Run:
    """A whole process, from its start to its exit."""
    # Linux passes a parent's peak on to its child, so a small parent stands between.
    parent = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-c", parent, sys.executable, *map(str, arguments)]
    wall, cpu = time.perf_counter(), cpu_time()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": paths})
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    peak_gb = int(done.stdout.split()[-1]) / (1e9 if sys.platform == "darwin" else 1e6)
    return Run(time.perf_counter() - wall, cpu_time() - cpu, peak_gb, done.stdout + done.stderr)


def vidcause(*arguments: object) -> Run:
    """The command. `run` hands its process over to Snakemake."""
    return python("-m", "vidcause.cli", *arguments)


def plain(script: str, *arguments: object) -> Run:
    return python("-m", f"plain.{script}", *arguments)
