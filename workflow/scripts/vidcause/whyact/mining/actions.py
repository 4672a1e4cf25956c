"""The sheet of actions and their candidate reasons."""

import re
import unicodedata
from pathlib import Path

from vidcause.errors import UserError
from vidcause.paths import RESOURCES
from vidcause.tables.sheets import read_sheet, split_phrases
from vidcause.whyact.clip import NO_REASON

DEFAULT_SHEET = RESOURCES / "sheets/actions.csv"
SMALL_WORDS = "up|down|on|off|out|in|into|away|back|over|around|through|together|after|for|to|with|of|at|about"
ACTION = re.compile(rf"[^\W\d_]+( ({SMALL_WORDS})){{0,2}}")


def read_actions(path: Path | None = None) -> dict[str, tuple[str, ...]]:
    """Each action with its reasons, in the sheet's order. Reasons may fill one cell, several rows or none."""
    path = path or DEFAULT_SHEET
    actions: dict[str, dict[str, str]] = {}
    for line, row in read_sheet(path, ["action", "reasons"]):
        action = " ".join(unicodedata.normalize("NFKC", row["action"]).lower().split()).removeprefix("to ")
        reasons = [reason for reason in split_phrases(row["reasons"]) if reason.lower() != NO_REASON.lower()]
        if not ACTION.fullmatch(action):
            raise UserError(
                f"{path}, line {line}: an action is one verb, such as 'clean' or 'put on', not '{row['action']}'."
            )
        listed = actions.setdefault(action, {})
        for reason in reasons:
            listed.setdefault(reason.lower(), reason)
    if not actions:
        raise UserError(f"{path} lists no actions.")
    return {action: tuple(reasons.values()) for action, reasons in actions.items()}
