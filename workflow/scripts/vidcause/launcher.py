"""Starts jobs from a process that has imported the libraries already. Importing them takes longer than most jobs."""

import atexit
import multiprocessing
import os
import subprocess
import sys
import threading
from functools import cache
from multiprocessing import forkserver
from multiprocessing.connection import Connection, wait
from typing import Any

PRELOADED = ["threadpoolctl", "bs4", "vidcause.runner", "vidcause.changeit.runs", "vidcause.changeit.encoding"]
PRELOADED += ["scipy.special", "scipy.ndimage", "vidcause.config"]  # the last imports every built-in method
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
FORKS = sys.platform == "linux"  # macOS's libraries do not survive a fork
_lock = threading.Lock()  # starting one process also collects the others, which two threads must not do at once


def warm_up() -> None:
    """Begin those imports now, on another core, while Snakemake does its own."""
    _context()
    forkserver.ensure_running()


def launch(snakemake: Any) -> None:
    """Run a job as its rule's script would."""
    environment = {**os.environ, **dict.fromkeys(THREAD_VARIABLES, str(snakemake.threads))}
    environment["TMPDIR"] = snakemake.resources.tmpdir
    # The server may be older than a redirection of our output. A connection carries a descriptor to its child.
    with _lock, Connection(os.dup(1)) as out, Connection(os.dup(2)) as errors:
        process = _context().Process(target=_run, args=(snakemake, environment, (out, errors)))
        process.start()
    wait([process.sentinel])
    with _lock:
        process.join()
    if process.exitcode:
        raise subprocess.CalledProcessError(process.exitcode, snakemake.rule)


@cache
def _context() -> Any:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    vars(sys.modules["__main__"]).pop("__file__", None)  # or each job would import Snakemake's command again
    # Unless the server is waited for, `time` and the like count none of the jobs' time and memory.
    atexit.register(forkserver._forkserver._stop)  # type: ignore[attr-defined]
    return context


def _run(snakemake: Any, environment: dict[str, str], outputs: tuple[Connection, ...]) -> None:
    from threadpoolctl import threadpool_limits

    from vidcause.runner import run

    for number, output in enumerate(outputs, 1):
        with output:
            os.dup2(output.fileno(), number)
    os.environ.update(environment)
    threadpool_limits(snakemake.threads)  # NumPy has read its variables by now
    run(snakemake)
