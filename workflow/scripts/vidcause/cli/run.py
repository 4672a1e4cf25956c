"""Run the workflow. Targets and all other options go to Snakemake; name targets before --configfile."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import config_files, or_bundled, read_config_file
from vidcause.files import write_json
from vidcause.paths import BUNDLE


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [options]"
    add_workdir_arguments(parser)
    parser.add_argument("--cores", "-c", metavar="N", help="default: all, unless a profile or --jobs is given")
    parser.add_argument("--jobs", "-j", metavar="N", help="the most cluster jobs at a time")
    parser.add_argument("--profile", type=Path, action="append", default=[], help="profiles/slurm, or one of your own")


def snakemake_arguments(arguments: Namespace) -> list[str]:
    unlimited = not (arguments.jobs or arguments.profile or os.environ.get("SNAKEMAKE_PROFILE"))
    named = config_files(arguments.directory, arguments.configfile)
    # Reading the files here gives a bad one a message in place of Snakemake's traceback.
    files = [str(file.absolute()) for file in named if read_config_file(file)]
    options = [
        ("--cores", arguments.cores or ("all" if unlimited else None)),
        ("--jobs", arguments.jobs),
        *(("--profile", or_bundled(profile)) for profile in arguments.profile),
        ("--directory", arguments.directory),
        ("--snakefile", BUNDLE / "Snakefile"),
    ]
    ours = [f"{name}={value}" for name, value in options if value]
    return [*(["--configfile", *files] if files else []), *ours, *arguments.others]


def main(arguments: Namespace) -> None:
    words = snakemake_arguments(arguments)
    # Snakemake meets a full or closed working directory with tracebacks from its logger.
    write_json(arguments.directory / ".snakemake" / "writable.json", True)
    # Snakemake takes over this process, and with it Ctrl-C and the exit status.
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *words])
