"""One video of a corpus, and what has become of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import TypeAdapter

from vidcause import trace
from vidcause.errors import UserError, reason_kind
from vidcause.files import read_json, write_json

Status = Literal["kept", "dropped", "failed", "pending"]


@dataclass(frozen=True)
class Video:
    video_id: str  # unique within its category
    key: str  # its name in the store: the same wherever the same video appears
    path: str | None = None  # None until it is downloaded
    url: str | None = None
    title: str = ""
    duration_s: float | None = None
    status: Status = "kept"  # so far: each stage passes over videos that are no longer kept
    reason: str = ""  # a few words to count by, then ": " and any detail

    def marked(self, status: Status, reason: str) -> Self:
        return replace(self, status=status, reason=reason)


AnyVideo = TypeVar("AnyVideo", bound=Video)
VIDEOS = TypeAdapter(list[Video])  # it passes over the fields that a subclass adds


def read_videos(manifest: Path) -> list[Video]:
    return VIDEOS.validate_python(read_json(manifest)["videos"])


def write_videos(manifest: Path, videos: list[Video], files: Iterable[Path] = (), **content: Any) -> None:
    """The manifest of a shard's job, which relies on these store files. While a video is pending, it is unfinished."""
    trace.relies_on(files)
    if any(video.status == "pending" for video in videos):
        trace.leaves_work()
    write_json(manifest, {"videos": [asdict(video) for video in videos], **content}, indent=None)


def refuse_pending(videos: Sequence[Any], what: str) -> None:
    """Stop the run if any of these, videos or rows of videos.parquet, has not arrived."""
    if pending := [video for video in videos if video.status == "pending"]:
        raise UserError(
            f"{len(pending)} of {len(videos)} {what} are still pending, such as {pending[0].video_id} "
            f"({pending[0].reason}).\n"
            "Run the same command to try them again, or set `download.allow_missing: true` to go on without them."
        )


def count_reasons(reasons: Iterable[str]) -> str:
    counts = Counter(reason_kind(reason) or "kept" for reason in reasons)
    return ", ".join(f"{count} {reason}" for reason, count in counts.most_common()) or "none"
