"""Every request to YouTube: paced, retried and judged."""

import io
import os
import re
import time
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NoReturn, TypeVar

from filelock import FileLock
from yt_dlp import YoutubeDL

from vidcause.corpus.cookies import read_cookies, stale_cookies
from vidcause.corpus.ids import youtube_id
from vidcause.corpus.verdicts import Blocked, Refusal, judge, true_cause
from vidcause.errors import UserError
from vidcause.files import read_record, write_json
from vidcause.progress import log
from vidcause.settings import Download
from vidcause.store.receipts import RUN_VARIABLE
from vidcause.store.stages import check_format

T = TypeVar("T")
BLOCK_FACTOR = 90  # the first pause in a block is this many times `backoff_s`: 15 minutes by default


class YouTube:
    """One yt-dlp client with these parameters, which keeps its session and YouTube's player script between requests."""

    def __init__(self, options: Download, **parameters: Any) -> None:
        check_format(options.folder)
        self.options = options
        self.interval_s = 3600 / options.videos_per_hour
        self.run = os.environ.get(RUN_VARIABLE) or uuid.uuid4().hex
        self.pauses = 0  # in the present block
        self.messages = Messages()
        defaults = {
            "logger": self.messages,
            "noprogress": True,
            "color": "never",
            "noplaylist": True,
            "socket_timeout": 30,
            # As a library, yt-dlp retries nothing and skips missing fragments.
            "retries": 2,
            "fragment_retries": 2,
            "skip_unavailable_fragments": False,
            "sleep_interval_requests": min(1, self.interval_s / 12),
            # After one video that is closed to this country, the client would claim a false address for all.
            "geo_bypass": False,
            # yt-dlp rewrites its cookie file, so it gets a copy in memory.
            "cookiefile": io.StringIO(read_cookies(options.cookies)) if options.cookies else None,
        }
        self.client = YoutubeDL(defaults | parameters, auto_init="no_verbose_header")

    def call(self, request: Callable[[YoutubeDL], T]) -> T:
        """Run a request, which may raise `Refusal("retry", …)` to be tried again.

        Raises Refusal when it fails, and UserError when no request can succeed in this run.
        """
        for attempt in range(self.options.retries):
            try:
                return self._call_once(request)
            except Refusal as refusal:
                if refusal.verdict != "retry":
                    raise
                time.sleep(self.options.backoff_s * 2**attempt)
        return self._call_once(request)

    def read_page(self, url: str) -> dict[str, Any]:
        """What yt-dlp finds out about one video. For use within a request."""
        info: dict[str, Any] = self.client.extract_info(url, download=False)
        if youtube_id(url) not in (None, info["id"]):
            raise Refusal("closed", "YouTube offers only its trailer")
        return info

    def wait_out(self, refusal: Refusal) -> None:
        """Pause in a block, twice as long as before. Raises Blocked at the limit."""
        doubt = "" if refusal.verdict == "blocked" else ", or the network is down"
        trouble = f"YouTube is blocking this address{doubt} ({str(refusal).rstrip('.')})."
        if self.pauses == self.options.block_waits:
            self.stop(
                Blocked(
                    f"{trouble}\nNothing is lost, and the remaining videos stay pending. Later, run the same command.\n"
                    "If it happens again, lower `download.videos_per_hour` or set `download.cookies`.\n"
                    "To go on with the videos that have arrived, set `download.allow_missing: true`."
                )
            )
        pause = timedelta(seconds=BLOCK_FACTOR * self.options.backoff_s * 2**self.pauses)
        self.pauses += 1
        when = f"{datetime.now() + pause:%a %H:%M}"
        log.warning("%s Trying again on %s (pause %d of %d).", trouble, when, self.pauses, self.options.block_waits)
        time.sleep(pause.total_seconds())

    def stop(self, error: UserError) -> NoReturn:
        """Raise this here, and in the run's other jobs before they send anything."""
        self._share(stopped=str(error), blocked=isinstance(error, Blocked))
        raise error

    def _call_once(self, request: Callable[[YoutubeDL], T]) -> T:
        if "stopped" in (shared := self._shared()):
            raise (Blocked if shared["blocked"] else UserError)(shared["stopped"])
        self._wait_for_turn()
        earlier = len(self.messages.warnings)
        try:
            return request(self.client)
        except (Refusal, UserError, OSError):
            raise
        except Exception as error:  # an odd page can trip yt-dlp into any kind of error
            cause = _tidy(str(error)) or repr(error)
        finally:
            self._heed(self.messages.warnings[earlier:])
        cause = true_cause(cause, map(_tidy, self.messages.warnings[earlier:]))
        verdict = judge(cause)
        if verdict == "disk":
            raise UserError(f"Cannot write to {self.options.folder}: {cause}")
        raise Refusal(verdict, cause)

    def _heed(self, warnings: list[str]) -> None:
        """Show each warning once in a run, whichever video and job it comes from."""
        for warning in map(_tidy, warnings):
            if "cookies are no longer valid" in warning:
                self.stop(stale_cookies(self.options.cookies))
            if warning not in (shown := self._shared().get("warnings", [])):
                log.warning("yt-dlp: %s", warning)
                self._share(warnings=[*shown, warning])

    def _shared(self) -> dict[str, Any]:
        """What the jobs of one run tell each other."""
        record = read_record(self.options.folder / "run.json")
        return record if record.get("run") == self.run else {"run": self.run}

    def _share(self, **news: Any) -> None:
        write_json(self.options.folder / "run.json", self._shared() | news)

    def _wait_for_turn(self) -> None:
        """The time of the last request lives in a file, so that the pace holds over all jobs and runs."""
        clock = self.options.folder / "pace.json"
        with FileLock(clock.with_suffix(".lock")):
            since = time.time() - read_record(clock).get("last_request", 0)
            time.sleep(min(self.interval_s, max(0, self.interval_s - since)))
            write_json(clock, {"last_request": time.time()})


class Messages:
    """A logger for yt-dlp that prints nothing."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.notes: list[str] = []

    def warning(self, message: str) -> None:
        self.warnings.append(message)

    def debug(self, message: str) -> None:
        self.notes.append(message)

    error = debug  # errors are raised too


def _tidy(message: str) -> str:
    """The cause alone: no prefix, video id or advice on yt-dlp's options, and no address, which can carry a token."""
    cause = re.sub(r"^(ERROR: |\s*\[[\w:]+\] ([\w-]+: )?)+", "", message)
    cause = re.split(r"Use --|; please report|\(caused by|Retrying \(|It is recommended|You might want", cause)[0]
    return " ".join(re.sub(r"https?://(?!github\.com/yt-dlp/)\S+", "(address)", cause).split())[:400]
