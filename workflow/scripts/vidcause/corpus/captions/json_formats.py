"""YouTube's json3, and the lists that youtube-transcript-api saves."""

import html
import math
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from vidcause.corpus.captions.subtitles import STYLE
from vidcause.errors import first_problem
from vidcause.media.words import Cue

Time = Annotated[float, Field(ge=0, lt=1e10)]


class Segment(BaseModel):
    utf8: str = ""
    offset_ms: Time = Field(0, alias="tOffsetMs")


class Event(BaseModel):
    start_ms: Time = Field(0, alias="tStartMs")
    duration_ms: Time | None = Field(None, alias="dDurationMs")
    segs: list[Segment] = []


class Json3(BaseModel):
    events: list[Event]


class Snippet(BaseModel):
    text: str
    start: Time
    duration: Time | None = None


def json_cues(text: str) -> list[Cue]:
    """Raises ValueError if the text is neither format."""
    try:
        if text.lstrip().startswith("["):
            return [_snippet_cue(snippet) for snippet in TypeAdapter(list[Snippet]).validate_json(text)]
        return [_event_cue(event) for event in Json3.model_validate_json(text).events if event.segs]
    except ValidationError as error:
        raise ValueError(first_problem(error)) from None


def _event_cue(event: Event) -> Cue:
    pieces = [((event.start_ms + part.offset_ms) / 1000, html.unescape(part.utf8)) for part in event.segs]
    return Cue(pieces, (event.start_ms + (event.duration_ms or math.inf)) / 1000)


def _snippet_cue(snippet: Snippet) -> Cue:
    text = html.unescape(STYLE.sub("", snippet.text))
    return Cue([(snippet.start, text)], snippet.start + (snippet.duration or math.inf))
