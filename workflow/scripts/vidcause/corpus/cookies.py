"""The user's cookies.txt. Its content is a password: no message quotes it."""

import re
import time
from pathlib import Path

from vidcause import trace
from vidcause.errors import UserError
from vidcause.files import read_text

LOGIN = "LOGIN_INFO"  # without this one, yt-dlp takes itself for a guest


def read_cookies(path: Path) -> str:
    """yt-dlp would print a line that it cannot read, secret and all, so every line is checked here."""
    with trace.tracing(None):  # new cookies change no result, and no receipt may hold their digest
        text = read_text(path)
    cookies = []
    for number, line in enumerate(text.splitlines(), 1):
        entry = line.strip(" ").removeprefix("#HttpOnly_")
        if entry.strip() and not entry.startswith("#"):
            fields = entry.split("\t")
            if len(fields) != 7 or not re.fullmatch(r"\d*(\.\d+)?", fields[4]):
                raise UserError(f"{path}, line {number}: not a cookie in Netscape format (seven fields between tabs).")
            fields[1] = "TRUE" if fields[0].startswith(".") else "FALSE"
            cookies.append(fields)
    if not cookies:
        raise UserError(f"{path} holds no cookies.")
    needed = [fields for fields in cookies if fields[5] == LOGIN] or cookies
    if all(0 < float(fields[4] or 0) < time.time() for fields in needed):
        raise stale_cookies(path)
    return "\n".join(["# Netscape HTTP Cookie File", *map("\t".join, cookies), ""])


def stale_cookies(path: Path | None) -> UserError:
    return UserError(
        f"The cookies in {path} are no longer valid. Export them again, from a private window that you then close, "
        "or remove `download.cookies` to go on as a guest."
    )
