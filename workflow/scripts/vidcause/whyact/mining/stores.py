"""Where each video's words and each clip's results are kept."""

from pathlib import Path
from typing import Any, NamedTuple

from vidcause.corpus.filters import MotionFilter
from vidcause.corpus.video import Video
from vidcause.files import digest, read_record, write_json
from vidcause.models import Model
from vidcause.store.stages import Store
from vidcause.trace import stamp
from vidcause.whyact.mining.settings import Clips
from vidcause.whyact.mining.vlog import Vlog


def caption_words(vlog: Vlog) -> Path:
    key = digest(vlog.key, vlog.captions_key) if vlog.captions_key else vlog.key
    return Store("caption_words").path(key, ".parquet")


def spoken_words(video: Video, model: Model) -> Path:
    return Store("spoken_words", model=model.revision, configuration=model.configuration).path(video.key, ".parquet")


class Span(NamedTuple):
    """A stretch of a video. Two actions in one sentence share theirs."""

    key: str
    start_s: float
    end_s: float

    @property
    def name(self) -> str:
        return f"{self.key}_{self.start_s:.3f}-{self.end_s:.3f}"


def spans_of(vlog: Vlog) -> list[Span]:
    """One for each of its candidates."""
    return [Span(vlog.key, each.mention.start_s, each.mention.end_s) for each in vlog.candidates]


class ClipStore:
    """Scores are kept apart from limits, so that a new limit decodes nothing again."""

    def __init__(self, settings: Clips) -> None:
        self.duration, self.motion = settings.duration_filter, MotionFilter(settings.motion)
        self.scores = Store("clip_motion", **self.motion.recipe())
        self.cuts = Store("clips")

    def measured(self, span: Span) -> dict[str, Any]:
        """`score`, or nothing."""
        return read_record(self.scores.path(span.name))

    def file(self, span: Span) -> Path:
        return self.cuts.path(span.name, ".mp4")

    def length_verdict(self, span: Span) -> str | None:
        return self.duration.verdict(span.end_s - span.start_s)

    def needs_score(self, span: Span) -> bool:
        return not self.length_verdict(span) and not self.measured(span)

    def verdict(self, span: Span) -> str | None:
        """Why a clip that needs no score is dropped, or None if it is kept."""
        return self.length_verdict(span) or self.motion.verdict(self.measured(span)["score"])

    def needs_cut(self, span: Span) -> bool:
        if self.needs_score(span) or self.verdict(span):
            return False
        found = stamp(self.file(span))
        return not found or found != read_record(self.cuts.path(span.name)).get("stamp")

    def needs_video(self, span: Span) -> bool:
        return self.needs_score(span) or self.needs_cut(span)

    def note_cut(self, span: Span) -> None:
        """So that a clip that is damaged later is cut again."""
        write_json(self.cuts.path(span.name), {"stamp": stamp(self.file(span))})
