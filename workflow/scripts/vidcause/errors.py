"""The two ways to fail: the run stops, or one video is set aside."""

import signal
from collections.abc import Iterable
from difflib import get_close_matches

# A decoder that dies of one of these has met a bad video. Any other signal comes from outside.
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)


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


def first_line(error: Exception) -> str:
    """Of a library's error, whose other lines give advice on its own API."""
    return str(error).strip().partition("\n")[0]
