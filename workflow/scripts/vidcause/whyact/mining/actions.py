"""The sheet of actions and their candidate reasons."""

import unicodedata
from pathlib import Path

from vidcause.errors import UserError
from vidcause.paths import RESOURCES
from vidcause.tables.sheets import read_sheet, split_phrases
from vidcause.whyact.clip import NO_REASON

DEFAULT_SHEET = RESOURCES / "sheets/actions.csv"


def read_actions(path: Path | None = None) -> dict[str, tuple[str, ...]]:
    """Each action with its reasons, in the sheet's order. An action's reasons may fill one cell or several rows."""
    path = path or DEFAULT_SHEET
    actions: dict[str, dict[str, str]] = {}
    for line, row in read_sheet(path, ["action", "reasons"]):
        action = unicodedata.normalize("NFKC", row["action"]).lower().removeprefix("to ")
        reasons = [reason for reason in split_phrases(row["reasons"]) if reason.lower() != NO_REASON.lower()]
        if not action.isalpha():
            raise UserError(f"{path}, line {line}: an action is one verb, such as 'clean', not '{row['action']}'.")
        if not reasons:
            raise UserError(f"{path}, line {line}: '{action}' has no reasons. Join them with '|': dirty | habit.")
        for reason in reasons:
            actions.setdefault(action, {}).setdefault(reason.lower(), reason)
    if not actions:
        raise UserError(f"{path} lists no actions.")
    return {action: tuple(reasons.values()) for action, reasons in actions.items()}
