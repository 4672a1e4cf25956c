"""The two ways to fail: the run stops, or one video is set aside."""

import signal
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `vidcause --help` imports this module
    from pydantic import ValidationError

# A decoder that dies of one of these has met a bad video. Any other signal comes from outside.
# By name, since Windows has no SIGBUS and must still be told that it is not supported.
CRASHES = [number for number in signal.Signals if number.name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")]


class UserError(Exception):
    """Bad input or a fault of the set-up. It stops the run with this message and marks no video as bad."""


class BadVideo(Exception):
    """Costs one video. The message is its reason: a few words to count by, then ": " and any detail."""


def reason_kind(reason: str) -> str:
    return reason.partition(":")[0]


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name of which this word may be a typo."""
    return next(iter(get_close_matches(word.lower(), sorted(known), n=1, cutoff=likeness)), None)


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    return f"Did you mean '{near}'?" if (near := nearest(word, names)) else f"Choose from: {', '.join(names)}."


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def first_problem(error: "ValidationError") -> str:
    """Where in a JSON value the first fault lies, and what it is."""
    problem = error.errors()[0]
    place = ", ".join(f"item {part + 1}" if isinstance(part, int) else f"'{part}'" for part in problem["loc"])
    return ": ".join(filter(None, [place, problem["msg"].removeprefix("Value error, ")]))


def first_line(error: Exception) -> str:
    """Of a library's error, whose other lines give advice on its own API."""
    return str(error).strip().partition("\n")[0]
