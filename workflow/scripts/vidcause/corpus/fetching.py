"""Works through a list of videos, telling one video's trouble from a block.

Most refusals can be either: a bare "Video unavailable" is a removal today and a block tomorrow. So a refused video is
only a suspect. If another file arrives right afterwards, the suspect gets a strike and goes to the back of the queue.
At its second strike, the error is its own. If a video that came before is refused too, it is a block: nobody gets a
strike, and the queue pauses.
"""

import shutil
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock

from vidcause.corpus.filters import too_long
from vidcause.corpus.ids import is_youtube, watch_url
from vidcause.corpus.records import recall, record_path
from vidcause.corpus.verdicts import CERTAIN, Blocked, Refusal
from vidcause.corpus.video import Video
from vidcause.corpus.youtube import YouTube
from vidcause.errors import UserError
from vidcause.files import read_record, write_json
from vidcause.progress import Progress, log
from vidcause.settings import Download

# Given an address and an empty folder, it returns the video's record. "file" is what it has saved in the folder.
FetchOne = Callable[[YouTube, str, Path], dict[str, Any]]
STRIKES = 2
SUSPICIOUS = 5  # after this many suspects in a row, ask for a video that came before
TOO_MANY = 10  # if none ever came, this many in a row count as a block
WITNESSES = 3  # videos that came before may have been removed since, so several are asked
UPDATE = "yt-dlp may be out of date: pip install -U 'yt-dlp[default,deno]'"


def fetch_all(
    videos: Sequence[Video],
    kind: str,
    download: Download,
    fetch_one: FetchOne,
    parameters: dict[str, Any],
    max_duration_s: float | None = None,
) -> list[Video]:
    """Give each kept video its file of this kind, or the reason why it has none. `parameters` are yt-dlp's."""

    def current(video: Video) -> Video:
        if video.status != "kept" or video.path:
            return video
        known = recall(video, kind, download)
        reason = too_long(known.duration_s, max_duration_s)
        return known.marked("dropped", reason) if reason else known

    if any(current(video).status == "pending" for video in videos):
        youtube = YouTube(download, **parameters)
        # One downloader at a time: the pace allows no more, and a video in two categories is fetched once.
        with youtube.client, FileLock(download.folder / "download.lock"):
            wanted = [Video(v.video_id, v.key, url=v.url) for v in videos if current(v).status == "pending"]
            # Those that have failed before must not keep the untried ones waiting.
            wanted.sort(key=lambda video: record_path(video, kind, download).exists())
            try:
                Queue(youtube, kind, fetch_one, wanted).work()
            except Blocked as block:
                if not download.allow_missing:
                    raise
                log.warning("%s Going on with the videos that have arrived.", str(block).splitlines()[0])
    return [current(video) for video in videos]


class Queue:
    def __init__(self, youtube: YouTube, kind: str, fetch_one: FetchOne, videos: list[Video]) -> None:
        self.youtube, self.kind, self.fetch_one = youtube, kind, fetch_one
        self.scratch = youtube.options.folder / "partial"
        self.waiting = deque(videos)
        self.suspects: dict[Video, Refusal] = {}  # refused since the last file arrived
        self.strikes: Counter[Video] = Counter()
        self.met_block: set[Video] = set()
        self.progress = Progress(f"Downloading {kind.replace('_', ' ')}", len(videos))

    def work(self) -> None:
        try:
            while self.waiting:
                self._try(self.waiting.popleft())
                if self.suspects and not self.waiting:
                    self._weigh_suspects()
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
        if any(refusal.verdict == "unusable" for refusal in self.suspects.values()):
            log.warning("No video has arrived yet, and some have no usable format. %s", UPDATE)

    def _try(self, video: Video) -> None:
        try:
            record = self._fetch(str(video.url))
        except Refusal as refusal:
            self._refused(video, refusal)
            return
        path = record_path(video, self.kind, self.youtube.options)
        if file := record.get("file"):
            path.parent.mkdir(exist_ok=True)
            file = file.replace(path.with_name(video.key + "".join(file.suffixes)))
            record |= {"file": file.name, "size": file.stat().st_size, "url": video.url}
        write_json(path, record)
        self.progress.advance()
        if file:
            self._arrived(str(video.url))

    def _fetch(self, url: str) -> dict[str, Any]:
        def request(_: Any) -> dict[str, Any]:
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir()
            return self.fetch_one(self.youtube, url, self.scratch)

        return self.youtube.call(request)

    def _refused(self, video: Video, refusal: Refusal) -> None:
        if refusal.verdict in CERTAIN:
            self._mark(video, "dropped" if refusal.verdict == "live" else "failed", refusal)
            return
        self.suspects[video] = refusal
        if refusal.verdict != "blocked":
            self._mark(video, "pending", refusal)
            if len(self.suspects) % SUSPICIOUS == 0:
                self._weigh_suspects()
        elif video in self.met_block:  # again this one: the words of a block, too, can meet one video alone
            self._weigh_suspects()
        else:
            self.met_block.add(video)
            self._pause(refusal)

    def _arrived(self, url: str) -> None:
        """A file has come from this address, so the suspects that it speaks for were refused on their own account."""
        self.youtube.pauses = 0
        for video in [video for video in self.suspects if _speaks_for(url, video)]:
            refusal = self.suspects.pop(video)
            self.strikes[video] += 1
            if self.strikes[video] < STRIKES:
                self.waiting.append(video)
            else:
                self._mark(video, "failed", refusal)

    def _weigh_suspects(self) -> None:
        """Fetch a video that came before, all the way, since a block may meet only the file. It is not kept."""
        block = None
        for url in islice(self._witnesses(), WITNESSES):
            try:
                if "file" in self._fetch(url):
                    self._arrived(url)
                    return
            except Refusal as refusal:
                block = block if refusal.verdict in CERTAIN else refusal
                if refusal.verdict == "blocked":
                    break
        last = next(reversed(self.suspects.values()))
        if block or last.verdict == "blocked" or len(self.suspects) >= TOO_MANY:
            self._pause(block or last)

    def _witnesses(self) -> Iterator[str]:
        """The addresses that files have come from and that speak for every suspect, the latest first."""
        records = self.youtube.options.folder.glob("*/*-*.json")
        asked = {video.url for video in self.suspects}
        for path in sorted(records, key=lambda path: (path.parent.name == self.kind, path.stat().st_mtime_ns))[::-1]:
            record, (site, _, video_id) = read_record(path), path.stem.partition("-")
            url = watch_url(video_id) if site == "youtube" else record.get("url")
            if "file" in record and url and url not in asked and self._speaks_for_all(url):
                asked.add(url)
                yield url

    def _speaks_for_all(self, url: str) -> bool:
        return all(_speaks_for(url, video) for video in self.suspects)

    def _pause(self, refusal: Refusal) -> None:
        if refusal.verdict == "unusable":  # no wait mends this
            self.youtube.stop(UserError(f"No video can be downloaded ({refusal}). {UPDATE}"))
        self.waiting.extend(self.suspects)
        self.suspects.clear()
        self.youtube.wait_out(refusal)

    def _mark(self, video: Video, status: str, refusal: Refusal) -> None:
        path = record_path(video, self.kind, self.youtube.options)
        write_json(path, read_record(path) | {"status": status, "reason": refusal.reason})
        if status != "pending":
            self.progress.advance()


def _speaks_for(url: str, video: Video) -> bool:
    """That another site answers says nothing about a block by YouTube."""
    return is_youtube(url) or not is_youtube(str(video.url))
