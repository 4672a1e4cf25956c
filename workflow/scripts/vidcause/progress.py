"""The log, and how far a long stage is."""

import atexit
import gc
import logging
import os
import re
import time
from pathlib import Path

from tqdm import tqdm

log = logging.getLogger("vidcause")
# `vidcause run` follows each job by its log file, which works on a cluster too. These are the lines that it knows.
WARNING, ERROR, UNEXPECTED = "Warning: ", "Error: ", "Unexpected error"
PROGRESS = re.compile(r".*: (\d+)% \(.*\), \S+ left")


def exit_quickly() -> None:
    """Python's last garbage collection takes half a second once torch is imported, and frees nothing of use."""
    atexit.register(gc.freeze)


def start_logging(file: Path | None = None) -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    log.setLevel(logging.DEBUG if file else logging.INFO)
    # Or a library's call of logging.debug() would give the root a handler, and every line would show twice.
    logging.getLogger().addHandler(logging.NullHandler())
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    handlers[0].setLevel(logging.INFO)
    handlers += [logging.FileHandler(file, "w", encoding="utf-8")] if file else []
    for handler in handlers:
        handler.setFormatter(_Formatter())
        log.addHandler(handler)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        return WARNING + " ".join(text.splitlines()) if record.levelno == logging.WARNING else text


def failure_in(job_log: Path) -> str | None:
    """Why a job failed, if it could still say so."""
    text = job_log.read_text(errors="replace") if job_log.is_file() else ""
    if found := re.search(rf"^{ERROR}(.*)", text, re.MULTILINE | re.DOTALL):
        return found[1].strip()
    return f"{UNEXPECTED} ({text.splitlines()[-1]}). See {job_log}." if f"\n{UNEXPECTED}\n" in f"\n{text}" else None


class Progress:
    """Logs how far a long stage is and the time left: often in the log file, and now and then on the terminal."""

    def __init__(self, label: str, total: float, unit: str = "video", every_s: float = 15) -> None:
        self.label, self.total, self.unit, self.every_s = label, total, unit, every_s
        self.done = 0.0
        self.started = self.logged = self.shown = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        now = time.monotonic()
        show = now - self.shown >= self.every_s
        if show or now - self.logged >= 2:
            self.logged, self.shown = now, now if show else self.shown
            layout = "{desc}: {percentage:.0f}% ({n:.0f} of {total:.0f} {unit}s), {remaining} left"
            total, elapsed = max(self.total, self.done), now - self.started
            line = tqdm.format_meter(self.done, total, elapsed, None, self.label, unit=self.unit, bar_format=layout)
            log.log(logging.INFO if show else logging.DEBUG, line)
