"""YouTube's json3, and the JSON that youtube-transcript-api and the programs that run Whisper save."""

import html
import math
from typing import Annotated

from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter, ValidationError

from vidcause.corpus.captions.screens import STYLE
from vidcause.errors import first_problem
from vidcause.media.words import Cue

Time = Annotated[float, Field(ge=0, lt=1e10)]


class Piece(BaseModel):
    utf8: str = ""
    offset_ms: Time = Field(0, alias="tOffsetMs")


class Event(BaseModel):
    """Of json3."""

    start_ms: Time = Field(0, alias="tStartMs")
    duration_ms: Time | None = Field(None, alias="dDurationMs")
    segs: list[Piece] = []

    def cue(self) -> Cue:
        pieces = [((self.start_ms + part.offset_ms) / 1000, html.unescape(part.utf8)) for part in self.segs]
        return Cue(pieces, (self.start_ms + (self.duration_ms or math.inf)) / 1000)


class TimedWord(BaseModel):
    text: str = Field(validation_alias=AliasChoices("word", "text"))
    start: Time | None = None  # WhisperX cannot time numbers


class Segment(BaseModel):
    """Of youtube-transcript-api, Whisper, WhisperX, and transformers, which has a `timestamp` pair."""

    text: str
    start: Time = Field(validation_alias=AliasChoices("start", AliasPath("timestamp", 0)))
    end: Time | None = Field(None, validation_alias=AliasChoices("end", AliasPath("timestamp", 1)))
    duration: Time | None = None
    words: list[TimedWord] | None = None

    def cue(self) -> Cue:
        pieces = [(self.start, html.unescape(STYLE.sub("", self.text)))]
        if self.words:
            # Whisper's own words bring their spaces, so that "deep" and "-cleaning" stay one.
            gap = "" if any(word.text.startswith(" ") for word in self.words) else " "
            pieces = [(word.start or self.start, gap + word.text) for word in self.words]
        return Cue(pieces, self.end or self.start + (self.duration or math.inf))


class CppSegment(BaseModel):
    """Of whisper.cpp."""

    text: str
    start_ms: Time = Field(validation_alias=AliasPath("offsets", "from"))
    end_ms: Time = Field(validation_alias=AliasPath("offsets", "to"))

    def cue(self) -> Cue:
        return Cue([(self.start_ms / 1000, self.text)], self.end_ms / 1000)


class Transcript(BaseModel):
    events: list[Event] | None = None
    segments: list[Segment] | None = Field(None, validation_alias=AliasChoices("segments", "chunks", "snippets"))
    transcription: list[CppSegment] | None = None


def json_cues(text: str) -> list[Cue]:
    """Raises ValueError if the text is of none of these formats."""
    try:
        if text.lstrip().startswith("["):
            return [segment.cue() for segment in TypeAdapter(list[Segment]).validate_json(text)]
        found = Transcript.model_validate_json(text)
    except ValidationError as error:
        raise ValueError(first_problem(error)) from None
    if not found.model_fields_set:
        raise ValueError("it has no 'events', 'segments', 'chunks' or 'transcription'")
    return [cue for part in found.events or found.segments or found.transcription or [] if (cue := part.cue()).pieces]
