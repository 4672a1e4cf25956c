"""Writes the schema out as commented YAML. `python -m vidcause.config.template` prints config/config.yaml."""

import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from vidcause.config import Config
from vidcause.plugins import WithMethods
from vidcause.settings import Settings

HEADER = (
    "# Every key, with its default. Copy the ones to change into a file of your own and pass it with --configfile.\n"
)


def render_defaults() -> str:
    return HEADER + "\n".join(_lines(Config(), "")) + "\n"


def _lines(settings: Settings, indent: str) -> Iterator[str]:
    values = settings.model_dump(mode="json")
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if not indent or isinstance(value, Settings):
            yield ""
        yield from textwrap.wrap(
            field.description or "", 118, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
        )
        if isinstance(value, Settings):
            yield f"{indent}{name}:"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, dict) and value:
            yield f"{indent}{name}:"
            yield from (f"{indent}  {key}: {_inline(item)}" for key, item in values[name].items())
        else:
            yield f"{indent}{name}: {_inline(values[name])}"
    for name, section in settings.sections().items() if isinstance(settings, WithMethods) else ():
        yield from ("", f"{indent}{name}:", *_lines(section(), indent + "  "))


def _inline(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, width=1000, sort_keys=False).strip()[1:-1]


if __name__ == "__main__":
    print(render_defaults(), end="")
