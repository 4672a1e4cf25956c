"""What an error of yt-dlp means. Only its text tells a block from a removal."""

import re
from typing import Literal

from vidcause.errors import UserError

Verdict = Literal["blocked", "retry", "setup", "disk", "gone", "closed", "unclear"]

# In this order: a rate limit, too, begins with "Video unavailable".
PATTERNS: dict[Verdict, str] = {
    "disk": r"no space left|disk quota|read-only file system|permission denied|file too large"
    r"|unable to (write|open for writing|create directory|rename file)",
    "blocked": r"try again later|rate-limited|not a bot|http error 429|captcha|ip is likely being blocked"
    r"|this content isn't available",
    "retry": r"http error (403|5\d\d)|timed? ?out|more expected|did not get any data blocks|file is empty"
    r"|incomplete data|failed to extract any player response",
    "setup": r"requested format is not available|page needs to be reloaded|not available on this app"
    r"|ffmpeg (is )?not (installed|found)",
    "gone": r"private video|video is private|removed by the uploader|removed for violating|has been terminated"
    r"|closed their youtube account|copyright claim",
    "closed": r"confirm your age|inappropriate for some users|members-only|in your country|copyright grounds",
    "unclear": r"video unavailable|video is unavailable|video is not available|no longer available"
    r"|http error 4(04|10)",
}


def judge(error: str, warnings: str = "") -> Verdict:
    """An error that nobody has seen before is retried, and so leaves its video pending."""
    text = error.lower().replace("’", "'")
    verdict: Verdict = next((name for name, pattern in PATTERNS.items() if re.search(pattern, text)), "retry")
    # A failed player response can hide a 429 that only a warning shows.
    return "blocked" if verdict == "retry" and warnings and judge(warnings) == "blocked" else verdict


class Refusal(Exception):
    """One request failed, and others may still succeed."""

    def __init__(self, verdict: Verdict, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict


class Blocked(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"YouTube is blocking this address ({cause}).\n"
            "Nothing is lost, and the remaining videos stay pending. Wait an hour or more and run the same command.\n"
            "If it happens again, lower `download.videos_per_hour` or set `download.cookies`.\n"
            "To go on with the videos that have arrived, set `download.allow_missing: true`."
        )
