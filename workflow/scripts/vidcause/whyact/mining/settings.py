"""Settings of WhyAct's corpus. The limits on distance, length, motion and counts are the paper's."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from vidcause.corpus.filters import DurationFilter
from vidcause.settings import Location, Many, Motion, Settings

Marker = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w")]
# The paper's five, and the spoken forms that its authors rewrote as those.
MARKERS = (
    *("because", "since", "so that is why", "thus", "therefore"),
    *("cuz", "so that's why", "that way", "so I", "so we", "so you", "so he", "so she", "so they"),
)


class Mentions(Settings):
    markers: Many[Marker] = Field(MARKERS, min_length=1)
    """Words and phrases that signal a reason, in any letter case."""
    max_distance: int = Field(15, ge=1)
    """An action is kept within this many words of a marker."""
    max_sentence_words: int = Field(40, ge=10)
    """Longer sentences, as in speech without punctuation, are split at their longest pause."""


class Clips(Settings):
    min_duration_s: float = Field(10, ge=0)
    """Shorter clips are dropped."""
    max_duration_s: float = Field(180, gt=0)
    """Longer clips are dropped."""
    motion: Motion = Motion()

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_duration_s > self.max_duration_s:
            raise ValueError("min_duration_s is over max_duration_s, so no clip could be kept.")
        return self

    @property
    def duration_filter(self) -> DurationFilter:
        return DurationFilter(self.model_dump(exclude={"motion"}))


class Similarity(Settings):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The sentence model that tells which ConceptNet reasons, and which written-in ones, say the same."""
    min_cosine: float = Field(0.6, ge=-1, le=1)
    """Reasons at least this similar count as one."""


class Proposal(Settings):
    conceptnet: Location | None = None
    """ConceptNet's assertions file, plain or gzipped, from which a sheet of actions is proposed."""
    min_reasons: int = Field(3, ge=1)
    """An action needs this many reasons, after similar ones are merged."""
    min_clips: int = Field(25, ge=0)
    """An action needs this many candidate clips in the vlogs."""


class ClipLabelling(Settings):
    incidental = ("media_url",)  # to the import

    media_url: str = "/data/local-files/?d="
    """What Label Studio puts before a clip's path under results/: its local files, or a web server of yours."""
    exports: Many[Location] = ()
    """Label Studio's JSON exports to import."""
    folder: Location = Path("annotations/whyact")
    """Where the import writes dev.json and test.json. It never replaces files that are there."""
    min_annotators: int = Field(3, ge=1)
    """Clips that fewer people have answered are left out."""
    min_write_ins: int = Field(3, ge=1)
    """A reason that is written in this often for an action joins its list."""
    dev_fraction: float = Field(0.2, gt=0, lt=1)
    """The share of clips for dev.json. A video is never in both files."""


class Mining(Settings):
    vlogs: Many[str] = ()
    """Sources to mine for clips, as in the category sheet. Captions lie beside local videos."""
    actions: Location | None = None
    """The sheet of actions and their reasons. Unset, it is the paper's 24 verbs."""
    speech_model: str | None = "openai/whisper-small"
    """The Whisper model for videos without captions. `null` drops those videos."""
    mentions: Mentions = Mentions()
    clips: Clips = Clips()
    similarity: Similarity = Similarity()
    proposal: Proposal = Proposal()
    labelling: ClipLabelling = ClipLabelling()
