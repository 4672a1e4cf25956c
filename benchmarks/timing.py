"""What the benchmarks share: each times vidcause beside a plain baseline, in the same run."""

import os
import resource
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
