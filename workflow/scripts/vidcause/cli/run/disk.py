"""On a full or closed disk, Snakemake gives tracebacks, and jobs cannot even log the cause."""

import errno
import os
import tempfile
from pathlib import Path

from vidcause.paths import RESULTS

FULL = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))


def disk_trouble(directory: Path) -> str | None:
    """Why this working directory does not take a small file."""
    for folder in (directory / ".snakemake", *filter(Path.exists, [directory / RESULTS])):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(bytes(20_000))
        except OSError as error:
            return f"Cannot write to {folder}: {error.strerror}."
    return None
