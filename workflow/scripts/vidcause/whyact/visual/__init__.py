"""What a clip shows: objects, captions and features. Only the visual methods need any of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["objects", "captions", "features"]


@dataclass(frozen=True)
class Sight:
    """What was seen in one clip. Only the kinds that a method `sees` are filled in."""

    objects: tuple[str, ...] = ()  # the surest first
    captions: tuple[str, ...] = ()  # in order of time
    features: Path | None = None  # a parquet file with a row for each second
