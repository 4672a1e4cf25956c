"""Which runs are alive in a working directory, so that a dead run's lock can be freed and a live one's never is.

A run holds a lock on a file of its own, which the system frees however the run ends. Some shared file systems keep
locks apart by host, so the run also touches that file now and then.
"""

import atexit
import fcntl
import os
import shutil
import socket
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from vidcause.errors import UserError
from vidcause.files import atomic

RUNS, LOCKS = Path(".snakemake/runs"), Path(".snakemake/locks")
BEAT_S, SILENT_S = 20, 120


@cache
def sign_in(directory: Path) -> Path:
    """Show that this process is running the workflow in this absolute path, until it ends."""
    file = directory / RUNS / f"{os.getpid()}@{socket.gethostname()}"
    with atomic(file) as partial:  # so that it is never seen unlocked
        fcntl.flock(os.open(partial, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_EX)

    def beat() -> None:
        while True:
            time.sleep(BEAT_S)
            with suppress(OSError):
                os.utime(file)

    threading.Thread(target=beat, daemon=True).start()
    atexit.register(file.unlink, missing_ok=True)
    return file


def take_over(directory: Path) -> None:
    """Sign in as the only run, and free what dead ones have left locked. A lock of unknown origin stays."""
    own = sign_in(directory.resolve())
    others = [file for file in own.parent.glob("[0-9]*@*") if file != own]
    for file in others:
        with suppress(FileNotFoundError):  # it has just ended
            _refuse_if_alive(file, now=own.stat().st_mtime)  # the file system's time: hosts' clocks may differ
    if others and (directory / LOCKS).exists():
        shutil.rmtree(directory / LOCKS)
    for file in others:
        file.unlink(missing_ok=True)


def _refuse_if_alive(file: Path, now: float) -> None:
    process, _, host = file.name.partition("@")
    other = f"Another run is using this folder: process {process} on {host}."
    with file.open() as opened:
        try:
            fcntl.flock(opened, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"{other} Wait for it, or stop it. `vidcause status` shows how far it is.") from None
    if host != socket.gethostname() and now - file.stat().st_mtime < SILENT_S:
        raise UserError(f"{other} If it has just died, try again in {SILENT_S // 60} minutes.")
