"""What an error of yt-dlp means. Only its text tells a block from a removal."""

import re
from collections.abc import Iterable
from typing import Literal

from vidcause.errors import UserError

Verdict = Literal["disk", "blocked", "retry", "unusable", "gone", "closed", "live", "gated", "unclear"]

# In this order: a rate limit, too, begins with "Video unavailable", and a bot check, too, says "sign in".
PATTERNS: dict[Verdict, str] = {
    "disk": r"no space left|disk quota|read-only file system|permission denied|file too large"
    r"|unable to (write|open for writing|create directory|rename file)",
    "blocked": r"try again later|rate-limited|not a bot|http error 429|captcha|ip is likely being blocked",
    "retry": r"http error (403|5\d\d)|timed? ?out|more expected|did not get any data blocks|file is empty"
    r"|incomplete data|failed to extract any player response",
    "unusable": r"requested format is not available|no video formats|page needs to be reloaded"
    r"|not available on this app|drm protected",
    "gone": r"private video|video is private|removed by the uploader|removed for violating|has been terminated"
    r"|closed their youtube account|copyright claim|recording is not available",
    "closed": r"confirm your age|age-restricted|inappropriate for some users|members-only|channel's members"
    r"|in your country|copyright grounds|requires payment|premium members",
    "live": r"premieres? (in|will begin)|live event will begin",
    "gated": r"\bsign in\b",
    "unclear": r"video unavailable|video is unavailable|video is not available|no longer available"
    r"|content isn't available|http error 4(04|10)",
}

# Only one video can be the cause of these. Any other refusal may just as well meet every video.
CERTAIN: tuple[Verdict, ...] = ("gone", "closed", "live")
# A video's reason starts with its verdict, or with these words for it.
REASONS: dict[Verdict, str] = {
    "blocked": "refused",
    "retry": "retries exhausted",
    "unusable": "no usable format",
    "gated": "closed",
    "unclear": "unavailable",
}


def judge(error: str) -> Verdict:
    """An error that nobody has seen before is retried."""
    text = error.lower().replace("’", "'")
    return next((name for name, pattern in PATTERNS.items() if re.search(pattern, text)), "retry")


def true_cause(error: str, warnings: Iterable[str]) -> str:
    """A vague error can hide a 429 that only a warning shows."""
    if judge(error) in (*CERTAIN, "disk", "blocked"):
        return error
    return next((warning for warning in warnings if judge(warning) == "blocked"), error)


class Refusal(Exception):
    """One request failed."""

    def __init__(self, verdict: Verdict, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict

    @property
    def reason(self) -> str:
        return f"{REASONS.get(self.verdict, self.verdict)}: {self}"


class Blocked(UserError):
    """A block has outlasted every pause."""
