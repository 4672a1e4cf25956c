"""When a video's picture starts. Changes are timed from its first frame, and a player and its words from the file's."""

from pathlib import Path

from vidcause.corpus.filters import Filter, Footage
from vidcause.corpus.measurements import Measurement
from vidcause.corpus.video import Video


class PictureStart(Filter):
    stage = "picture_start"

    def measure(self, footage: Footage) -> float:
        return footage.timeline.start_s

    def verdict(self, value: float) -> None:
        """It drops nothing."""


def picture_starts(videos: list[Video]) -> dict[str, float]:
    """By id, of those whose picture starts late."""
    starts = Measurement(PictureStart())
    starts.measure([video for video in videos if video.path and Path(video.path).exists()])
    return {video.video_id: start for video in videos if (start := starts.recall(video).get("value"))}
