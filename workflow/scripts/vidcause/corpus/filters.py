"""A filter is one measurement and one verdict. The measurement is stored, so a new limit decodes nothing."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from vidcause import settings
from vidcause.plugins import Plugin, Registry, source_digest

if TYPE_CHECKING:  # `vidcause status` asks for verdicts, and should not wait for decoders to be imported
    import numpy as np

    from vidcause.media.video.timeline import Timeline


@dataclass(frozen=True)
class Footage:
    """A video, or a span of one."""

    path: Path
    timeline: "Timeline"
    start_s: float = 0
    end_s: float = math.inf

    def pictures(self, longest_edge: int | None = 224) -> "Iterator[np.ndarray]":
        """One a second, as height × width × RGB bytes."""
        from vidcause.media.video.stills import read_pictures

        seconds = [t for t in range(len(self.timeline.each_second())) if self.start_s <= t + 0.5 < self.end_s]
        return read_pictures(self.path, self.timeline, seconds, longest_edge) if seconds else iter(())


class Filter(Plugin):
    """Extend this, and name the class under `changeit.filters`."""

    stage: ClassVar[str | None] = None  # a built-in filter's folder in the store
    measured_with: ClassVar[tuple[str, ...]] = ()  # the settings that `measure` reads, as opposed to limits

    def measure(self, footage: Footage) -> Any:
        """Any JSON value."""
        raise NotImplementedError

    def verdict(self, value: Any) -> str | None:
        """None to keep the footage, or why it is dropped: a few words to count by, then ": " and any detail."""
        raise NotImplementedError

    def recipe(self) -> dict[str, Any]:
        """All that decides the measurement."""
        chosen = self.settings.model_dump(mode="json", include=set(self.measured_with))
        own = {"filter": type(self).__name__, "source": [source_digest(type(self)), self.version]}
        return dict(chosen) if self.stage else own | {"settings": chosen}


class DurationFilter(Filter):
    stage = "duration"

    class Settings(settings.Settings):
        min_duration_s: float = Field(0, ge=0)
        max_duration_s: float | None = None

    def measure(self, footage: Footage) -> float:
        return min(footage.end_s, footage.timeline.duration_s) - footage.start_s

    def verdict(self, value: float | None) -> str | None:
        """Footage of unknown length passes."""
        if value is not None and round(value, 3) < self.settings.min_duration_s:
            return f"too short: under {self.settings.min_duration_s:g} s"
        if value is not None and round(value, 3) > (self.settings.max_duration_s or math.inf):
            return f"too long: over {self.settings.max_duration_s:g} s"
        return None


class MotionFilter(Filter):
    """Section 3.2 of WhyAct: footage whose sampled frames look alike is static."""

    stage = "motion"
    measured_with = ("frame_step",)
    Settings = settings.Motion

    def measure(self, footage: Footage) -> float | None:
        from vidcause.media.video.motion import score_span

        return score_span(footage.path, footage.timeline, self.settings.frame_step, footage.start_s, footage.end_s)

    def verdict(self, value: float | None) -> str | None:
        if value is None:
            return f"too short to measure motion: {self.settings.frame_step} frames or fewer"
        if value > self.settings.max_correlation:
            return f"static: correlation {value:.3f} is over {self.settings.max_correlation:g}"
        return None


def own_filters(named: Mapping[str, Any]) -> list[Filter]:
    """From the settings of each `module:Class`."""
    return [Registry("filter", Filter, __name__, {})[name](chosen) for name, chosen in named.items()]


def too_long(duration_s: float | None, max_duration_s: float | None) -> str | None:
    """The duration filter's verdict on a length that a listing gives, before there is a file to measure."""
    return DurationFilter({"max_duration_s": max_duration_s}).verdict(duration_s)
