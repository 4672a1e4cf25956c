"""The two ways to fail: the run stops, or one video is set aside."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Bad input or a fault of the set-up. It stops the run with this message and marks no video as bad."""


class BadVideo(Exception):
    """Costs one video. The message is its reason: a few words to count by, then ": " and any detail."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
