"""Takes videos through the filters and the encoders."""

from dataclasses import replace

from vidcause.changeit.options import EncodeOptions
from vidcause.changeit.ordering import MIN_SECONDS, TOO_SHORT
from vidcause.corpus.features import Features
from vidcause.corpus.filters import DurationFilter, MotionFilter, own_filters, too_long
from vidcause.corpus.measurements import Failures, Measurement
from vidcause.corpus.misread import PICTURES, at_hand
from vidcause.corpus.video import Video
from vidcause.media.video.timeline import count_seconds
from vidcause.models import Model


class Stages:
    """Filters store their measurements, so a verdict needs the store alone, and a new threshold decodes nothing."""

    def __init__(self, models: list[Model], options: EncodeOptions) -> None:
        self.options = options
        self.duration = Measurement(DurationFilter({"max_duration_s": options.max_duration_s}))
        others = [*([MotionFilter(options.motion)] if options.motion else []), *own_filters(options.filters)]
        self.measurements = [self.duration, *map(Measurement, others)]
        self.streams = [Features(model, options.precision, options.copies) for model in models]
        self.failures = Failures("features")

    def judge(self, video: Video) -> Video:
        """Apply each filter whose measurement is there."""
        if video.status != "kept":  # a clean run would not have measured it
            return video
        measured = self.duration.recall(video)
        video = replace(video, duration_s=measured.get("value", video.duration_s))
        if reason := too_long(video.duration_s, self.options.max_duration_s):
            return video.marked("dropped", reason)  # by its listing, so before any download
        if measured and count_seconds(measured["value"]) < MIN_SECONDS:
            return video.marked("dropped", TOO_SHORT)
        for measurement in self.measurements:
            video = measurement.judge(video)
        return self.failures.applied(video)

    def needs_file(self, video: Video) -> bool:
        measured = all(measurement.recall(video) for measurement in self.measurements)
        done = measured and not any(stream.missing(video) for stream in self.streams)
        return self.judge(video).status == "kept" and not done

    def run(self, videos: list[Video]) -> list[Video]:
        def remaining() -> list[Video]:
            return [video for video in map(self.judge, videos) if video.status == "kept" and video.path]

        PICTURES.check(at_hand(videos), lambda file: any(stream.is_squeezed(file) for stream in self.streams))
        for measurement in self.measurements:
            measurement.measure(remaining())
        for stream in self.streams:
            for key, reason in stream.encode(remaining()):
                self.failures.add(key, reason)
        lost = "not downloaded yet"  # its download was deleted and then its features; the next run fetches it
        return [video.marked("pending", lost) if self.needs_file(video) else self.judge(video) for video in videos]
