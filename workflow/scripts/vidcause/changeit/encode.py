"""Takes a shard's videos through the filters and the encoders."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from vidcause import job
from vidcause.changeit.options import EncodeOptions
from vidcause.changeit.ordering import MIN_SECONDS, TOO_SHORT
from vidcause.corpus.features import Features
from vidcause.corpus.measurements import Failures, Measurement, durations
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.media.video.motion import motion_score, motion_verdict
from vidcause.media.video.timeline import count_seconds
from vidcause.models import Model, read_model
from vidcause.tables.features import read_precision


class Stages:
    """Filters store their measurements, so a verdict needs the store alone, and a new threshold decodes nothing."""

    def __init__(self, models: list[Model], options: EncodeOptions) -> None:
        self.options = options
        self.failures = Failures()
        self.duration = durations()
        self.motion: Measurement | None = None
        if options.motion:
            self.motion = Measurement("motion", motion_score, version=1, frame_step=options.motion.frame_step)
        self.streams = [Features(model, options.precision, options.copies) for model in models]

    def judge(self, video: Video) -> Video:
        """Apply each filter whose measurement is there."""
        video = replace(video, duration_s=self.duration.recall(video).get("value", video.duration_s))
        video = self.failures.applied(video.within(self.options.max_duration_s))
        if video.status != "kept":
            return video
        if self.duration.recall(video) and count_seconds(video.duration_s or 0) < MIN_SECONDS:
            return video.marked("dropped", TOO_SHORT)
        measured = self.motion and self.motion.recall(video)
        reason = measured and self.options.motion and motion_verdict(measured["value"], self.options.motion)
        return video.marked("dropped", reason) if reason else video

    def needs_file(self, video: Video) -> bool:
        measured = all(stage.recall(video) for stage in (self.duration, self.motion) if stage)
        done = measured and not any(stream.missing(video) for stream in self.streams)
        return self.judge(video).status == "kept" and not done

    def run(self, videos: list[Video]) -> list[Video]:
        def remaining() -> list[Video]:
            return [video for video in map(self.judge, videos) if video.status == "kept" and video.path]

        with ThreadPoolExecutor(1) as background:
            if any(stream.missing(video) for video in remaining() for stream in self.streams):
                background.submit(import_module, "torch")  # while this thread only waits for its workers
            for stage in filter(None, (self.duration, self.motion)):
                stage.measure(remaining(), self.failures)
        for stream in self.streams:
            for key, reason in stream.encode(remaining()):
                self.failures.add(key, reason)
        lost = "not downloaded yet"  # its download was deleted and then its features; the next run fetches it
        return [video.marked("pending", lost) if self.needs_file(video) else self.judge(video) for video in videos]


def main(shard: Path, models: list[Path], options: EncodeOptions, out: Path) -> None:
    stages = Stages([read_model(path) for path in models], options)
    videos = stages.run(read_videos(shard))
    files = [stages.failures.store.path(video.key) for video in videos if video.status == "failed"]
    columns = {}
    for video in (video for video in videos if video.status == "kept"):
        paths = [stream.paths(video) for stream in stages.streams]
        files += [path for copies in paths for path in copies]
        plain = dict(zip(("features", "video_features"), (str(copies[0]) for copies in paths), strict=False))
        columns[video.key] = plain | {"precision": read_precision(paths[0][0])}
    write_videos(out, videos, files, columns=columns)


if __name__ == "__main__":
    job.run(main)
