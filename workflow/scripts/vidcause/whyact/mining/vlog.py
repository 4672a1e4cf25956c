"""The record that the mining stages pass on. Each stage fills in its own fields."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from vidcause.corpus.video import Video, write_videos
from vidcause.files import read_json
from vidcause.whyact.mining.mentions import Mention


@dataclass(frozen=True)
class Candidate:
    """A mention, and what has become of the clip around it."""

    mention: Mention
    motion: float | None = None
    path: str | None = None  # of the clip, once it is cut
    reason: str = ""  # why it is dropped


@dataclass(frozen=True)
class Vlog(Video):
    captions: str | None = None  # the file that holds them, beside the video or downloaded
    captions_key: str | None = None  # stands for the content of local captions, which can be edited
    sound: str | None = None  # downloaded for a video that has no captions
    words: str | None = None  # the transcript in the store, from the captions or the speech
    candidates: tuple[Candidate, ...] = ()

    @classmethod
    def of(cls, video: Video) -> Self:
        return cls(**vars(video))

    def updated(self, video: Video) -> Self:
        """With what a download or a measurement has found out about the video."""
        return replace(self, **{field.name: getattr(video, field.name) for field in fields(Video)})


VLOGS = TypeAdapter(list[Vlog])


def read_vlogs(manifest: Path) -> list[Vlog]:
    return VLOGS.validate_python(read_json(manifest)["videos"])


def write_vlogs(manifest: Path, vlogs: Iterable[Vlog]) -> None:
    """The manifest vouches for the transcripts and clips that it names: if one is lost, its job runs again."""
    listed = list(vlogs)
    files = [file for vlog in listed for file in (vlog.words, *(each.path for each in vlog.candidates))]
    write_videos(manifest, [*listed], [Path(file) for file in files if file])
