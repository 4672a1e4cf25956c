"""Finds and reads the config files of a working directory, as Snakemake would."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from vidcause.config import Config, merge, parse_config
from vidcause.device import allow_gpus
from vidcause.errors import UserError
from vidcause.files import read_text
from vidcause.paths import BUNDLE

CONFIG_NAME = "config.yaml"


def or_bundled(path: Path) -> Path:
    """`config/changeit.yaml` and `profiles/slurm` mean the same outside the checkout."""
    return BUNDLE / path if not path.exists() and (BUNDLE / path).exists() else path


def config_files(directory: Path, named: Sequence[Path] | None) -> list[Path]:
    own = directory / CONFIG_NAME
    return [or_bundled(path) for path in named or ([own] if own.exists() else [])]


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(read_text(path).replace("\xa0", " "))  # as pasted from a web page
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict | None):
        raise UserError(f"{path} is no config: it should hold lines such as `encoder: NAME`.")
    return values or {}


def enter_workdir(directory: Path, named: Sequence[Path] | None) -> Config:
    """Read the config as the workflow does, then change to the directory that its paths start at."""
    files = config_files(directory, named)
    values: dict[str, Any] = {}
    for file in [BUNDLE / "config" / CONFIG_NAME, *files]:
        values = merge(values, read_config_file(file))
    os.chdir(directory)  # first, since the config may name a class in that folder
    config = parse_config(values, " and ".join(map(str, files)) or "config")
    allow_gpus(config.gpus > 0)
    return config
