"""A sheet names each action by the base form of its verb."""

from collections.abc import Iterable
from pathlib import Path

from vidcause.errors import UserError
from vidcause.whyact.mining.tagging import base_form


def check_base_forms(actions: Iterable[str], sheet: Path) -> None:
    for action in actions:
        if (verb := base_form(action)) not in (action, None):
            raise UserError(f"{sheet}: '{action}' would match nothing. Write '{verb}', which stands for all its forms.")
