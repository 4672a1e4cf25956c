"""Installs what pip cannot: the spaCy model and ffmpeg. Run it as `python -m vidcause.prepare`."""

import importlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from vidcause.errors import UserError
from vidcause.media.video.ffmpeg import find_program
from vidcause.progress import log, start_logging

SPACY_MODEL = "en_core_web_sm"
TIMEOUT_S = 1200


class Unavailable(Exception):
    """One way to install something did not work."""


def has_model() -> bool:
    importlib.invalidate_caches()
    return importlib.util.find_spec(SPACY_MODEL) is not None


def model_from_conda() -> None:
    """The package is pure data, so it is unpacked aside and moved into this environment."""
    series = ".".join(version("spacy").split(".")[:2])
    packages = Path(sysconfig.get_path("purelib"))
    with tempfile.TemporaryDirectory(dir=packages) as scratch:
        prefix = Path(scratch, "model")
        _conda_create(prefix, "--no-deps", f"spacy-model-{SPACY_MODEL}={series}")
        for info in list(prefix.rglob(f"{SPACY_MODEL}-*.dist-info")):
            shutil.copytree(info, packages / info.name, dirs_exist_ok=True)
            (info.parent / SPACY_MODEL).rename(packages / SPACY_MODEL)


def model_from_spacy() -> None:
    _call(sys.executable, "-m", "spacy", "download", SPACY_MODEL)


def ffmpeg_from_conda() -> None:
    prefix = Path(sys.prefix, "ffmpeg")
    _conda_create(prefix, "ffmpeg=*=gpl*")  # the build with an H.264 encoder
    link = Path(sysconfig.get_path("scripts"), "ffmpeg")
    link.unlink(missing_ok=True)
    link.symlink_to(prefix / "bin/ffmpeg")


def ffmpeg_from_apt() -> None:
    if os.geteuid():
        raise Unavailable("apt-get needs root")
    _call("apt-get", "update")
    _call("apt-get", "install", "--yes", "--no-install-recommends", "ffmpeg")


def ffmpeg_from_homebrew() -> None:
    _call("brew", "install", "ffmpeg")


def install(name: str, is_there: Callable[[], object], ways: list[Callable[[], None]], advice: str) -> None:
    """Try each way in turn, until the thing is there."""
    causes = []
    for way in ways:
        if is_there():
            return
        if way is ways[0]:
            log.info("Installing %s", name)
        try:
            way()
        except Unavailable as cause:
            causes.append(f"  {cause}")
    if not is_there():
        raise UserError("\n".join([f"Could not install {name}:", *causes, advice]))


def _conda_create(prefix: Path, *arguments: str) -> None:
    client = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if not client:
        raise Unavailable("none of micromamba, mamba and conda is on PATH")
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted run left
    _call(client, "create", "--yes", "--prefix", str(prefix), "--override-channels", "-c", "conda-forge", *arguments)


def _call(*command: str) -> None:
    program = Path(command[0]).name
    if not shutil.which(command[0]):
        raise Unavailable(f"{program} is not on PATH")
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{program} took over {TIMEOUT_S} s") from None
    if done.returncode:
        last_lines = " ".join((done.stderr or done.stdout).strip().splitlines()[-3:])
        raise Unavailable(f"{program} {' '.join(command[1:4])}: {last_lines}")


def main() -> None:
    """Install the spaCy model and ffmpeg, unless they are there."""
    install(
        f"the spaCy model {SPACY_MODEL}",
        has_model,
        [model_from_conda, model_from_spacy],
        "Check the network, or put micromamba on PATH, and run this again.",
    )
    install(
        "ffmpeg",
        find_program,
        [ffmpeg_from_conda, ffmpeg_from_apt, ffmpeg_from_homebrew],
        "Install it yourself (`sudo apt-get install ffmpeg`, or `module load ffmpeg`), and run this again.",
    )


if __name__ == "__main__":
    start_logging()
    try:
        main()
    except UserError as error:
        sys.exit(f"Error: {error}")
