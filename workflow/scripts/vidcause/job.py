"""Turns a typed function into the command that a rule runs."""

import argparse
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter

from vidcause.errors import UserError, describe
from vidcause.progress import exit_quickly, log, start_logging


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


def _argument(hint: Any) -> dict[str, Any]:
    if get_origin(hint) is list:
        return _argument(get_args(hint)[0]) | {"nargs": "*"}
    if get_origin(hint) is UnionType:
        return _argument(get_args(hint)[0]) | {"nargs": "?"}
    adapter: TypeAdapter[Any] = TypeAdapter(hint)
    is_json = get_origin(hint) in (dict, tuple) or (inspect.isclass(hint) and issubclass(hint, BaseModel))
    return {"type": adapter.validate_json if is_json else adapter.validate_python}
