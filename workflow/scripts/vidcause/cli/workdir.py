"""The options by which every subcommand finds the working directory and its config."""

from argparse import ArgumentParser
from pathlib import Path

from vidcause.config.reading import CONFIG_NAME


def add_workdir_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-d", "--directory", type=Path, default=Path(), metavar="DIR", help="the working directory")
    parser.add_argument(
        "--configfile",
        "--configfiles",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help=f"config files, later ones winning (default: {CONFIG_NAME} in the working directory, if it is there)",
    )
