"""A sheet names each action by the base form of its verb."""

from collections.abc import Iterable
from pathlib import Path

from vidcause.errors import UserError
from vidcause.whyact.mining.tagging import base_form


def check_base_forms(actions: Iterable[str], sheet: Path) -> None:
    for action in actions:
        word, space, rest = action.partition(" ")
        if (verb := base_form(word)) not in (word, None):
            base = f"{verb}{space}{rest}"
            raise UserError(f"{sheet}: '{action}' would match nothing. Write '{base}', which stands for all its forms.")
