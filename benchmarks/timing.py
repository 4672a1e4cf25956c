"""What the benchmarks share: each times vidcause beside a plain baseline, in the same run."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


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


def snakemake(folder: Path, config: dict, *arguments: str) -> None:
    (folder / "config.yaml").write_text(json.dumps(config))
    done = subprocess.run([sys.executable, "-m", "vidcause.cli", "run", *arguments], cwd=folder, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())


def measure_process(name: str, *arguments: str) -> None:
    """Run Python with these arguments, and print its time and the peak memory of its largest process."""
    # Linux passes a parent's peak on to its child, so a small parent stands between.
    parent = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    wall, cpu = time.perf_counter(), cpu_time()
    done = subprocess.run([sys.executable, "-c", parent, sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    peak_gb = int(done.stdout.split()[-1]) / 1e6
    print(
        f"{name:<64} {time.perf_counter() - wall:7.1f} s   CPU {cpu_time() - cpu:7.1f} s   {peak_gb:.2f} GB", flush=True
    )
