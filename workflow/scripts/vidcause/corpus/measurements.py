"""Small facts about videos, measured once in a worker process and kept in the store."""

from functools import partial
from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.corpus.filters import Filter, Footage
from vidcause.corpus.video import AnyVideo, Video
from vidcause.errors import BadVideo
from vidcause.files import read_record, write_json
from vidcause.media.video.isolate import call_each, workers_for
from vidcause.media.video.timeline import read_timeline
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store


class Failures:
    """Why one stage could not decode files, so that it does not try them again until `vidcause retry`.

    Other stages still do: a broken sound track is no reason to leave out the picture.
    """

    def __init__(self, stage: str) -> None:
        self.store = Store("failures", of=stage)

    def add(self, key: str, reason: str) -> None:
        write_json(self.store.path(key), {"reason": reason})

    def applied(self, video: AnyVideo) -> AnyVideo:
        if video.status == "kept" and (reason := read_record(self.store.path(video.key)).get("reason")):
            trace.relies_on([self.store.path(video.key)])
            return video.marked("failed", reason)
        return video


class Measurement:
    """One filter, applied to whole videos."""

    def __init__(self, applied: Filter) -> None:
        self.filter = applied
        self.store = Store(applied.stage or "filters", **applied.recipe())
        self.failures = Failures(applied.stage or self.store.folder.name)

    def recall(self, video: Video) -> dict[str, Any]:
        """`{"value": …}`, or nothing if it is still to be measured."""
        return read_record(self.store.path(video.key))

    def judge(self, video: AnyVideo) -> AnyVideo:
        """With the verdict, if there is a measurement by now."""
        if not (measured := self.recall(video)):
            return self.failures.applied(video)
        reason = video.status == "kept" and self.filter.verdict(measured["value"])
        return video.marked("dropped", reason) if reason else video

    def measure(self, videos: list[AnyVideo]) -> None:
        """Those that are kept, at hand and not measured yet."""
        wanted = {v.key: v for v in map(self.judge, videos) if v.status == "kept" and v.path and not self.recall(v)}
        for video, value in call_each(partial(_measure, self.filter), wanted.values(), workers_for(len(wanted))):
            confirm(str(video.path), video.key)
            if isinstance(value, BadVideo):
                self.failures.add(video.key, str(value))
            else:
                write_json(self.store.path(video.key), {"value": value})


def _measure(applied: Filter, video: Video) -> Any:
    path = Path(str(video.path))
    value = applied.measure(Footage(path, read_timeline(path)))
    return value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers are not JSON's
