"""The parameters of each rule: no more than it needs, so that an edit reruns no more than it must."""

from pathlib import Path

from pydantic import BaseModel

from vidcause.changeit.settings import Paper, Relevance, Training
from vidcause.settings import Motion, Precision

# Raise a stage's version when its code gives other results: Snakemake does not see changes in imported code.


class ListOptions(BaseModel, frozen=True):
    version: int = 1
    sources: tuple[str, ...]
    annotations: Path | None
    video_folder: Path | None
    max_videos: int | None
    shard_size: int


class EncodeOptions(BaseModel, frozen=True):
    version: int = 1
    precision: Precision
    copies: int
    max_duration_s: float | None
    motion: Motion | None


class GuideOptions(BaseModel, frozen=True):
    version: int = 1
    descriptions: dict[str, tuple[str, ...]]
    exemplars: Path | None
    precision: Precision


class RelevanceOptions(BaseModel, frozen=True):
    version: int = 1
    relevance: Relevance
    allow_missing: bool


class MethodOptions(BaseModel, frozen=True):
    version: int = 1
    training: Training = Training()
    paper: Paper = Paper()
    copies: int = 0
    annotations: Path | None = None  # given only for the paper's best-checkpoint figure


class EvaluateOptions(BaseModel, frozen=True):
    version: int = 1
    dataset: str
    methods: tuple[str, ...]
    annotations: Path | None
