"""Turns a typed function into the command that a rule runs."""

import argparse
import atexit
import gc
import inspect
import logging
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter
from tqdm import tqdm

from vidcause.errors import UserError, describe

log = logging.getLogger("vidcause")


def run(main: Callable[..., None]) -> None:
    """Call `main` with `--name value` for each parameter, logging to the terminal and to `--log`.

    A list takes any number of values, a settings model or dict takes JSON, and an optional parameter may have no value.
    """
    exit_quickly()
    hints = get_type_hints(main)
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("--log", type=Path)
    for name, parameter in inspect.signature(main).parameters.items():
        required = parameter.default is inspect.Parameter.empty
        default = None if required else parameter.default
        parser.add_argument("--" + name.replace("_", "-"), required=required, default=default, **_argument(hints[name]))
    arguments = vars(parser.parse_args())
    try:
        start_logging(arguments.pop("log"))
        main(**arguments)
    except (UserError, OSError) as error:
        log.error("Error: %s", describe(error))
        sys.exit(1)
    except Exception:
        log.exception("Unexpected error")
        sys.exit(1)


def exit_quickly() -> None:
    """Python's last garbage collection takes half a second once torch is imported, and frees nothing of use."""
    atexit.register(gc.freeze)


def _argument(hint: Any) -> dict[str, Any]:
    if get_origin(hint) is list:
        return _argument(get_args(hint)[0]) | {"nargs": "*"}
    if get_origin(hint) is UnionType:
        return _argument(get_args(hint)[0]) | {"nargs": "?"}
    adapter: TypeAdapter[Any] = TypeAdapter(hint)
    is_json = get_origin(hint) in (dict, tuple) or (inspect.isclass(hint) and issubclass(hint, BaseModel))
    return {"type": adapter.validate_json if is_json else adapter.validate_python}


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
