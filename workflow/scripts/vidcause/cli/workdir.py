"""How every subcommand finds the working directory and its config."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import yaml

from vidcause.config import Config, merge, parse_config
from vidcause.errors import UserError
from vidcause.files import read_text
from vidcause.paths import BUNDLE

CONFIG_NAME = "config.yaml"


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


def or_bundled(path: Path) -> Path:
    """`config/changeit.yaml` and `profiles/slurm` mean the same outside the checkout."""
    return BUNDLE / path if not path.exists() and (BUNDLE / path).exists() else path


def config_files(arguments: Namespace) -> list[Path]:
    own = arguments.directory / CONFIG_NAME
    return [or_bundled(path) for path in arguments.configfile or ([own] if own.exists() else [])]


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict | None):
        raise UserError(f"{path} is no config: it should hold lines such as `encoder: NAME`.")
    return values or {}


def enter_workdir(arguments: Namespace) -> Config:
    """Read the config as the workflow does, then change to the directory that its paths start at."""
    files = config_files(arguments)
    values: dict[str, Any] = {}
    for file in [BUNDLE / "config" / CONFIG_NAME, *files]:
        values = merge(values, read_config_file(file))
    config = parse_config(values, " and ".join(map(str, files)) or "config")
    os.chdir(arguments.directory)
    return config
