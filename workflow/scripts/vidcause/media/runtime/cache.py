"""What is made from a model and kept beside the hub's cache. Any of it can be deleted."""

import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from multiprocessing.util import Finalize
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants

from vidcause import trace
from vidcause.files import digest, read_record, write_json
from vidcause.models import Model, small_files_digest
from vidcause.progress import log

VERSION = 2  # raise it when a conversion changes
SIZES = "sizes.json"  # of a conversion's files, written last


def model_cache(model: Model) -> Path:
    """Named by content, so a model that is moved keeps it, and one that is edited does not."""
    with trace.tracing(None):
        folder = _root() / digest(VERSION, model.revision, small_files_digest(model.folder))
    folder.mkdir(exist_ok=True)
    return folder


def converted(model: Model, name: str, convert: Callable[[Path], object]) -> Path:
    """The folder that `convert` has filled."""

    def announced(folder: Path) -> None:
        log.info("Converting %s (%s), once for all projects, into %s", model.name, name, folder.parent)
        convert(folder)

    return filled_once(model_cache(model) / name, announced)


def filled_once(folder: Path, fill: Callable[[Path], object]) -> Path:
    """Of many jobs that start together, one fills the folder and the others wait."""
    if not _is_whole(folder):
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                write_json(folder / SIZES, _sizes(folder))
    return folder


def _is_whole(folder: Path) -> bool:
    """A job may have been killed, and clusters delete old files from their scratch disks one by one."""
    recorded = read_record(folder / SIZES)
    return bool(recorded) and recorded == _sizes(folder)


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.glob("[!.]*") if file.name != SIZES}


@cache
def _root() -> Path:
    root = Path(constants.HF_ASSETS_CACHE, "vidcause")
    if os.access(next(folder for folder in (root, *root.parents) if folder.exists()), os.W_OK):
        root.mkdir(parents=True, exist_ok=True)
        return root
    log.warning("%s is read-only, so each job converts its models again. Set HF_ASSETS_CACHE to another folder.", root)
    scratch = tempfile.mkdtemp(prefix="vidcause-")
    Finalize(None, shutil.rmtree, (scratch,), exitpriority=0)  # a forked job skips atexit
    return Path(scratch)
