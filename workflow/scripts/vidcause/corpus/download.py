"""Downloads the picture or the sound of videos."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from vidcause.corpus.fetching import fetch_all
from vidcause.corpus.records import page_record
from vidcause.corpus.verdicts import Refusal
from vidcause.corpus.video import Video
from vidcause.corpus.youtube import YouTube
from vidcause.errors import BadVideo, UserError
from vidcause.media.video.timeline import measure_duration
from vidcause.settings import Download

# Sorting picks a small H.264 stream; a height filter would pick AV1, and 144p for portrait videos.
# `lang` puts a dubbed video's original sound first.
FORMATS: dict[str, dict[str, Any]] = {
    "videos": {"format": "bv/b", "format_sort": ["res:360", "vcodec:h264"]},
    "videos_with_sound": {"format": "bv*+ba/b", "format_sort": ["res:360", "vcodec:h264", "lang", "acodec:aac"]},
    "audio": {"format": "ba/b", "format_sort": ["lang", "+size"]},
}


def download_videos(
    videos: Sequence[Video], kind: str, download: Download, max_duration_s: float | None = None
) -> list[Video]:
    """Give each kept video a file of this kind (a key of FORMATS), or the reason why it has none."""
    # No title or id reaches the file's name, and no ffmpeg is needed to mend its container.
    parameters = FORMATS[kind] | {"outtmpl": "media.%(ext)s", "fixup": "never"}
    return fetch_all(videos, kind, download, partial(_download, max_duration_s), parameters, max_duration_s)


def _download(max_duration_s: float | None, youtube: YouTube, url: str, folder: Path) -> dict[str, Any]:
    info = youtube.read_page(url)
    if "status" in (facts := page_record(info)):
        return facts
    if max_duration_s and (facts["duration_s"] or 0) > max_duration_s:
        return facts
    if len(info.get("requested_formats", ())) > 1 and not shutil.which("ffmpeg"):
        raise UserError("Downloading videos with sound needs the `ffmpeg` program on PATH.")
    youtube.client.params["paths"] = {"home": str(folder)}
    file = Path(youtube.client.process_ie_result(info, download=True)["requested_downloads"][0]["filepath"])
    return facts | {"file": file, "duration_s": _whole_duration(file, facts["duration_s"])}


def _whole_duration(file: Path, promised_s: float | None) -> float:
    try:
        duration_s = measure_duration(file)
    except BadVideo as problem:
        raise Refusal("retry", f"the download is damaged ({problem})") from None
    if promised_s and duration_s < promised_s - max(2, 0.01 * promised_s):
        raise Refusal("retry", f"the download ends at {duration_s:.0f} of {promised_s:.0f} s")
    return duration_s
