"""The log, and how far a long stage is."""

import atexit
import gc
import logging
import os
import time
from pathlib import Path

from tqdm import tqdm

log = logging.getLogger("vidcause")


def exit_quickly() -> None:
    """Python's last garbage collection takes half a second once torch is imported, and frees nothing of use."""
    atexit.register(gc.freeze)


def start_logging(file: Path | None = None) -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    if file:
        log.addHandler(logging.FileHandler(file, "w", encoding="utf-8"))


class Progress:
    """Logs how far a long stage is and the time left, as plain lines that suit a cluster's log too."""

    def __init__(self, label: str, total: float, unit: str = "video", every_s: float = 15) -> None:
        self.label, self.total, self.unit, self.every_s = label, total, unit, every_s
        self.done = 0.0
        self.started = self.shown = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self.shown >= self.every_s:
            self.shown = now
            layout = "{desc}: {percentage:.0f}% ({n:.0f} of {total:.0f} {unit}s), {remaining} left"
            total = max(self.total, self.done)
            elapsed = now - self.started
            log.info(tqdm.format_meter(self.done, total, elapsed, None, self.label, unit=self.unit, bar_format=layout))
