"""Small facts about videos, measured once in a worker process and kept in the store."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidcause.corpus.video import Video
from vidcause.errors import BadVideo
from vidcause.files import read_record, write_json
from vidcause.media.video.isolate import call_each, workers_for
from vidcause.media.video.timeline import video_duration
from vidcause.store.stages import Store


class Failures:
    """Why files could not be decoded, by stage, so that no run tries them again until `vidcause retry`."""

    def __init__(self, stage: str = "") -> None:
        self.store = Store("failures", of=stage)

    def add(self, key: str, reason: str) -> None:
        write_json(self.store.path(key), {"reason": reason})

    def applied(self, video: Video) -> Video:
        reason = video.status == "kept" and read_record(self.store.path(video.key)).get("reason")
        return video.marked("failed", reason) if reason else video


class Measurement:
    def __init__(self, stage: str, function: Callable[..., Any], version: int, **parameters: Any) -> None:
        """`function(path, **parameters)` gives a JSON value, or raises BadVideo."""
        self.store = Store(stage, version=version, **parameters)
        self.task = _Task(function, parameters)

    def recall(self, video: Video) -> dict[str, Any]:
        """`{"value": …}`, or nothing if it is still to be measured."""
        return read_record(self.store.path(video.key))

    def measure(self, videos: list[Video], failures: Failures) -> None:
        wanted = {video.key: video for video in videos if not self.recall(video)}
        for video, value in call_each(self.task, wanted.values(), workers_for(len(wanted))):
            if isinstance(value, BadVideo):
                failures.add(video.key, str(value))
            else:
                write_json(self.store.path(video.key), {"value": value})


def durations() -> Measurement:
    return Measurement("duration", video_duration, version=1)


@dataclass(frozen=True)
class _Task:
    function: Callable[..., Any]
    parameters: dict[str, Any]

    def __call__(self, video: Video) -> Any:
        return self.function(Path(str(video.path)), **self.parameters)
