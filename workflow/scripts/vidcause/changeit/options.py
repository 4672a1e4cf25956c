"""Groups of rules' parameters: no more than a job needs, so that an edit reruns no more than it must."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vidcause.changeit.labels import Labels
from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import ChangeMethod
from vidcause.changeit.settings import CrossValidation, Training
from vidcause.settings import Motion, Precision

METHOD_FILES = ("predictions.parquet", "occurrences.parquet", "seconds.parquet", "weights.safetensors", "training.json")


class EncodeOptions(BaseModel, frozen=True):
    precision: Precision
    copies: int
    max_duration_s: float | None
    motion: Motion | None
    filters: dict[str, Any] = {}


class ImportOptions(BaseModel, frozen=True):
    features: Path
    fps: float
    sources: tuple[str, ...]
    video_folder: Path | None
    examples: Path | None
    annotations: Path | None
    max_videos: int | None
    spared: list[str]


class GuideOptions(BaseModel, frozen=True):
    descriptions: dict[str, tuple[str, ...]]
    exemplars: Path | None
    precision: Precision
    required: bool = True  # whether the category has nothing else to learn from


class MethodOptions(BaseModel, frozen=True):
    name: str
    version: int = 1
    settings: dict[str, Any] = {}
    training: Training = Training()
    copies: int = 0
    examples: dict[str, Labels] = {}  # and not their file, so that an edit retrains no other category that shares it
    annotations: Path | None = None  # given only for cross-validation, or to a method that reports its best epoch
    cross_validation: CrossValidation | None = None

    def method(self) -> ChangeMethod:
        return METHODS[self.name](self.settings)
