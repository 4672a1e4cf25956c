"""Shows a run's progress and warnings, while all else that it prints goes to a file."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from vidcause.cli.run.watch import Bar, Watch
from vidcause.progress import log

FIRST_LINE_S, LONGEST_GAP_S = 60, 900  # without a terminal, the gap between lines doubles from one to the other


@contextmanager
def displayed(watch: Watch, log_file: Path) -> Iterator[None]:
    def relay(record: logging.LogRecord) -> bool:
        """The Snakefile runs in this process, so its warnings are in no job's log."""
        if record.levelno >= logging.WARNING:
            watch.tell(record.getMessage())
        return True

    ended = threading.Event()
    with os.fdopen(os.dup(2), "w", errors="replace") as terminal, output_to(log_file):
        console = Console(file=terminal, markup=False, emoji=False, highlight=False)
        thread = threading.Thread(target=_show, args=(watch, console, ended), daemon=True)
        log.addFilter(relay)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            log.removeFilter(relay)


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def _show(watch: Watch, console: Console, ended: threading.Event) -> None:
    gap, last_line = FIRST_LINE_S, time.monotonic()
    bars = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
    with suppress(OSError), bars:  # a terminal that has gone away must not end the run
        while True:
            is_last = ended.wait(0.5)
            rows, news = watch.look()
            for line in news:
                console.print(line, soft_wrap=True)
            if is_last:
                return
            if console.is_interactive:
                table = Table.grid(padding=(0, 2))
                table.add_column(min_width=20)
                for row in rows:
                    table.add_row(row.name, ProgressBar(1, row.share, width=30), f"{row.share:4.0%}", _left(row))
                bars.update(table, refresh=True)
            elif any(row.is_running for row in rows) and time.monotonic() - last_line >= gap:
                gap, last_line = min(2 * gap, LONGEST_GAP_S), time.monotonic()
                parts = [f"{row.name} {row.share:.0%}, {_left(row)}" for row in rows if row.is_running]
                console.print(time.strftime("%H:%M"), "; ".join(parts), soft_wrap=True)


def _left(row: Bar) -> str:
    return "waiting" if not row.is_running else "running" if row.left_s is None else f"{duration(row.left_s)} left"


@contextmanager
def output_to(file: Path) -> Iterator[None]:
    """By descriptor, so that the jobs' output goes there too."""
    saved = {number: os.dup(number) for number in (1, 2)}
    with file.open("wb") as opened:
        for number in saved:
            os.dup2(opened.fileno(), number)
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):  # a full disk
                stream.flush()
        for number, before in saved.items():
            os.dup2(before, number)
            os.close(before)
