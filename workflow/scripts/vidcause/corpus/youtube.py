"""Every request to YouTube: paced, retried and judged."""

import io
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from yt_dlp import YoutubeDL
from yt_dlp.utils import YoutubeDLError

from vidcause.corpus.verdicts import Blocked, Refusal, judge
from vidcause.errors import UserError
from vidcause.files import read_record, read_text, write_json
from vidcause.settings import Download
from vidcause.store.stages import check_format

T = TypeVar("T")


class YouTube:
    def __init__(self, options: Download) -> None:
        check_format(options.folder)
        self.options = options
        self.interval_s = 3600 / options.videos_per_hour
        self.cookies = _read_cookies(options.cookies) if options.cookies else None

    def call(self, request: Callable[[YoutubeDL], T], **parameters: Any) -> T:
        """Run a request with these yt-dlp parameters. It may raise `Refusal("retry", …)` to be tried again.

        Raises Refusal when this request cannot succeed now, Blocked when none can, and UserError on a set-up fault.
        """
        for attempt in range(self.options.retries):
            try:
                return self._call_once(request, parameters)
            except Refusal as refusal:
                if refusal.verdict != "retry":
                    raise
                time.sleep(self.options.backoff_s * 2**attempt)
        return self._call_once(request, parameters)

    def _call_once(self, request: Callable[[YoutubeDL], T], parameters: dict[str, Any]) -> T:
        self._wait_for_turn()
        messages = Messages()
        defaults = {
            "logger": messages,
            "noprogress": True,
            "color": "never",
            "noplaylist": True,
            "socket_timeout": 30,
            # As a library, yt-dlp retries nothing and skips missing fragments.
            "retries": 2,
            "fragment_retries": 2,
            "skip_unavailable_fragments": False,
            "sleep_interval_requests": min(1, self.interval_s / 12),
            # yt-dlp rewrites its cookie file, so it gets a copy in memory.
            "cookiefile": io.StringIO(self.cookies) if self.cookies else None,
        }
        try:
            with YoutubeDL(defaults | parameters) as client:
                return request(client)
        except YoutubeDLError as error:
            verdict, cause = judge(str(error), " ".join(messages.warnings)), _tidy(str(error))
        if verdict == "blocked":
            raise Blocked(cause)
        if verdict == "disk":
            raise UserError(f"Cannot write to {self.options.folder}: {cause}")
        if verdict == "setup":
            raise UserError(f"yt-dlp cannot download: {cause}\nUpdate it: pip install -U 'yt-dlp[default,deno]'")
        raise Refusal(verdict, cause)

    def _wait_for_turn(self) -> None:
        """The time of the last request lives in a file, so that the pace holds over all jobs and runs."""
        clock = self.options.folder / "pace.json"
        with FileLock(clock.with_suffix(".lock")):
            since = time.time() - read_record(clock).get("last_request", 0)
            time.sleep(min(self.interval_s, max(0, self.interval_s - since)))
            write_json(clock, {"last_request": time.time()})


class Messages:
    """A logger for yt-dlp that prints nothing. A request finds it at `client.params["logger"]`."""

    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warning(self, message: str) -> None:
        self.warnings.append(message)

    def debug(self, message: str) -> None:
        pass

    error = debug  # errors are raised too


def _tidy(message: str) -> str:
    """The cause alone, without yt-dlp's prefix and advice, or addresses, which can carry a session's tokens."""
    cause = re.sub(r"^(ERROR: |\s*\[[\w:]+\] ([\w-]+: )?)+", "", message)
    cause = re.split(r"Use --cookies|; please report|\(caused by", cause)[0]
    return " ".join(re.sub(r"https?://\S+", "(address)", cause).split())[:300]


def _read_cookies(path: Path) -> str:
    """yt-dlp would print a line that it cannot read, secret and all, so every line is checked here."""
    lines = ["# Netscape HTTP Cookie File"]
    for number, line in enumerate(read_text(path).splitlines(), 1):
        entry = line.removeprefix("#HttpOnly_")
        if entry.strip() and not entry.startswith("#"):
            fields = entry.split("\t")
            if len(fields) != 7 or not re.fullmatch(r"\d*(\.\d+)?", fields[4]):
                raise UserError(f"{path}, line {number}: not a cookie in Netscape format (seven fields between tabs).")
            fields[1] = "TRUE" if fields[0].startswith(".") else "FALSE"
            lines.append("\t".join(fields))
    if len(lines) == 1:
        raise UserError(f"{path} holds no cookies.")
    return "\n".join(lines) + "\n"
