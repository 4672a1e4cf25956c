"""Runs a rule's job: `main` of the module `jobs/<rule>.py`, with the rule's named values as its arguments."""

import inspect
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from pydantic import TypeAdapter

from vidcause.device import VISIBLE
from vidcause.errors import UserError, describe
from vidcause.plugins import note_sources
from vidcause.progress import exit_quickly, log, start_logging
from vidcause.store.receipts import Order, receipted

PACKAGE = Path(__file__).parent


def run(snakemake: Any) -> None:
    """`snakemake` is the object that a rule's script is given."""
    exit_quickly()
    if not snakemake.resources.get("gpu"):  # or any number of small jobs could crowd a card
        os.environ[VISIBLE] = ""
    order = Order(snakemake.rule, list(snakemake.input), list(snakemake.output), dict(snakemake.params.items()))
    logs = list(map(Path, snakemake.log))
    try:
        with receipted(order, logs):
            start_logging(logs[0])
            main = find_job(snakemake.rule)
            files = dict(snakemake.input.items()) | dict(snakemake.output.items())
            main(**arguments(main, files, {**dict(snakemake.wildcards.items()), **order.parameters}))
            note_sources()  # a user's method may have imported more of its files
    except (UserError, OSError) as error:
        log.error("Error: %s", describe(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        log.exception("Unexpected error")
        sys.exit(1)


def find_job(rule: str) -> Callable[..., None]:
    [file] = [*PACKAGE.glob(f"jobs/{rule}.py"), *PACKAGE.glob(f"*/jobs/{rule}.py")]
    main: Callable[..., None] = import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)).main
    return main


def arguments(main: Callable[..., None], files: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Those that `main` names, converted by its type hints. A name is a file's first, then a parameter's."""
    hints, found = get_type_hints(main), {}
    for name in inspect.signature(main).parameters.keys() & {*files, *values}:
        value = (values | files)[name]
        if name in files and get_origin(hints[name]) is list:
            value = list(value) if isinstance(value, list) else [value]
        elif name in files and isinstance(value, list):  # Snakemake spells an optional input as a list of none or one
            [value] = value or [None]
        found[name] = TypeAdapter(hints[name]).validate_python(value)
    return found
