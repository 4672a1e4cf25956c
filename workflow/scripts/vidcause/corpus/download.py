"""Downloads a shard's videos, telling a video that is gone from a block."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from yt_dlp import YoutubeDL

from vidcause.corpus.records import file_record, page_record, recall, record_path
from vidcause.corpus.verdicts import Blocked, Refusal
from vidcause.corpus.video import Video
from vidcause.corpus.youtube import YouTube
from vidcause.errors import BadVideo, UserError
from vidcause.files import read_record, write_json
from vidcause.media.video.timeline import measure_duration
from vidcause.progress import Progress, log
from vidcause.settings import Download

# Sorting picks a small H.264 stream; a height filter would pick AV1, and 144p for portrait videos.
FORMATS: dict[str, dict[str, Any]] = {
    "videos": {"format": "bv/b", "format_sort": ["res:360", "vcodec:h264"]},
    "videos_with_sound": {"format": "bv*+ba/b", "format_sort": ["res:360", "vcodec:h264", "acodec:aac"]},
    "audio": {"format": "ba/b", "format_sort": ["+size"]},
}
# Failures in a row. Old lists do hold five removed videos running, so a video that is known to exist decides then.
SUSPICIOUS, TOO_MANY = 5, 10
UNAVAILABLE, EXHAUSTED = "unavailable", "retries exhausted"
LAST_SUCCESS = "last_success.json"
FetchOne = Callable[[YouTube, Video], dict[str, Any]]


def download_videos(
    videos: list[Video], kind: str, download: Download, max_duration_s: float | None = None
) -> list[Video]:
    """Give each kept video a file of this kind (a key of FORMATS), or the reason why it has none."""
    return fetch_all(videos, kind, download, partial(_download, kind, max_duration_s), max_duration_s)


def fetch_all(
    videos: list[Video], kind: str, download: Download, fetch_one: FetchOne, max_duration_s: float | None = None
) -> list[Video]:
    """Call `fetch_one` for each kept video with no file yet, save the record that it returns, and report on all."""

    def current(video: Video) -> Video:
        if video.status != "kept" or video.path:
            return video
        known = recall(video, kind, download)
        measured = known.marked("kept", "").within(max_duration_s)
        return known if measured.status == "kept" else measured

    if any(current(video).status == "pending" for video in videos):
        youtube = YouTube(download)
        # One downloader at a time: the pace allows no more, and a video in two categories is fetched once.
        with FileLock(download.folder / "download.lock"):
            wanted = [video for video in videos if current(video).status == "pending"]
            _fetch_unless_blocked(youtube, wanted, kind, fetch_one)
    return [current(video) for video in videos]


def _fetch_unless_blocked(youtube: YouTube, videos: list[Video], kind: str, fetch_one: FetchOne) -> None:
    """After a block, the other jobs of the same run send nothing."""
    marker, run = youtube.options.folder / "blocked.json", os.environ.get("VIDCAUSE_RUN")
    if run and read_record(marker).get("run") == run:
        return
    try:
        _fetch_each(youtube, videos, kind, fetch_one)
    except Blocked as block:
        write_json(marker, {"run": run})
        if not youtube.options.allow_missing:
            raise
        log.warning("%s Going on with the videos that have arrived.", str(block).splitlines()[0])


def _fetch_each(youtube: YouTube, videos: list[Video], kind: str, fetch_one: FetchOne) -> None:
    """A bare "unavailable" may be a removal or a block. It counts as a removal once a later request succeeds."""
    download = youtube.options
    suspects: list[tuple[Path, str]] = []
    unclear = unanswered = 0
    progress = Progress(f"Downloading {kind.replace('_', ' ')}", len(videos))

    def confirm_suspects() -> None:
        while suspects:
            path, reason = suspects.pop()
            _update(path, status="failed", reason=reason)

    for video in videos:
        path = record_path(video, kind, download)
        try:
            write_json(path, fetch_one(youtube, video))
        except Refusal as refusal:
            blocked = False
            if refusal.verdict == "unclear":
                # One that was unclear in an earlier run is no news, and must not stop every run that follows.
                if not read_record(path).get("reason", "").startswith(UNAVAILABLE):
                    unclear += 1
                    blocked = unclear == SUSPICIOUS and not _still_answers(youtube)
                suspects.append((path, f"{UNAVAILABLE}: {refusal}"))
                _update(path, status="pending", reason=suspects[-1][1])
            elif refusal.verdict == "retry":
                # Nor must videos that failed before keep the untried ones waiting.
                unanswered += not read_record(path).get("reason", "").startswith(EXHAUSTED)
                _update(path, status="pending", reason=f"{EXHAUSTED}: {refusal}")
            else:
                _update(path, status="failed", reason=f"{refusal.verdict}: {refusal}")
            if blocked or unclear + unanswered >= TOO_MANY:
                raise Blocked(f"or the network is down: {unclear + unanswered} failures in a row, {refusal}") from None
        else:
            write_json(download.folder / LAST_SUCCESS, {"url": video.url})
            confirm_suspects()
            unclear = unanswered = 0
        progress.advance()

    if suspects and unclear < SUSPICIOUS and _still_answers(youtube):
        confirm_suspects()


def _still_answers(youtube: YouTube) -> bool:
    """Ask about a video that is known to exist, without downloading it."""
    url = read_record(youtube.options.folder / LAST_SUCCESS).get("url")
    try:
        return bool(url and youtube.call(lambda client: client.extract_info(url, download=False, process=False)))
    except Refusal:
        return False


def _update(path: Path, **changes: Any) -> None:
    write_json(path, read_record(path) | changes)


def _download(kind: str, max_duration_s: float | None, youtube: YouTube, video: Video) -> dict[str, Any]:
    target, scratch = record_path(video, kind, youtube.options), youtube.options.folder / "partial"

    def request(client: YoutubeDL) -> dict[str, Any]:
        shutil.rmtree(scratch, ignore_errors=True)
        info = client.extract_info(video.url, download=False)
        if "status" in (facts := page_record(info)):
            return facts
        if max_duration_s and (facts["duration_s"] or 0) > max_duration_s:
            return facts
        if len(info.get("requested_formats", ())) > 1 and not shutil.which("ffmpeg"):
            raise UserError("Downloading videos with sound needs the `ffmpeg` program on PATH.")
        file = Path(client.process_ie_result(info, download=True)["requested_downloads"][0]["filepath"])
        facts["duration_s"] = _whole_duration(file, facts["duration_s"])
        target.parent.mkdir(exist_ok=True)
        return file_record(file.replace(target.with_suffix(file.suffix)), **facts)

    try:
        # No title or id reaches the file's name, and no ffmpeg is needed to mend its container.
        return youtube.call(
            request, paths={"home": str(scratch)}, outtmpl="media.%(ext)s", fixup="never", **FORMATS[kind]
        )
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _whole_duration(file: Path, promised_s: float | None) -> float:
    try:
        duration_s = measure_duration(file)
    except BadVideo as problem:
        raise Refusal("retry", f"the download is damaged ({problem})") from None
    if promised_s and duration_s < promised_s - max(2, 0.01 * promised_s):
        raise Refusal("retry", f"the download ends at {duration_s:.0f} of {promised_s:.0f} s")
    return duration_s
