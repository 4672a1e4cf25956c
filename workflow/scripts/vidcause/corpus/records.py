"""What the downloads folder knows about each video: `<kind>/<key>.json`, beside the file itself."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from vidcause.corpus.video import Video
from vidcause.files import read_record
from vidcause.settings import Download
from vidcause.trace import stamp


def record_path(video: Video, kind: str, download: Download) -> Path:
    return download.folder / kind / f"{video.key}.json"


def recall(video: Video, kind: str, download: Download) -> Video:
    """The video as its record has it: kept with a path if its file is whole, and pending if there is more to try."""
    path = record_path(video, kind, download)
    record = read_record(path)
    video = replace(
        video, title=record.get("title") or video.title, duration_s=record.get("duration_s") or video.duration_s
    )
    if "file" in record and (found := stamp(path.with_name(record["file"]))) and found[0] == record["size"]:
        return replace(video, path=str(path.with_name(record["file"])))
    return video.marked(record.get("status", "pending"), record.get("reason", "not downloaded yet"))


def page_record(info: Mapping[str, Any]) -> dict[str, Any]:
    """What yt-dlp says of a video. A live or upcoming one is dropped."""
    live = {"status": "dropped", "reason": "live"} if info.get("live_status") in ("is_live", "is_upcoming") else {}
    return {"title": info.get("title"), "duration_s": info.get("duration"), **live}
