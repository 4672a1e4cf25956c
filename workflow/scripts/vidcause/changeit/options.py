"""Groups of rules' parameters: no more than a job needs, so that an edit reruns no more than it must."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import ChangeMethod
from vidcause.changeit.settings import Training
from vidcause.settings import Motion, Precision


class EncodeOptions(BaseModel, frozen=True):
    precision: Precision
    copies: int
    max_duration_s: float | None
    motion: Motion | None
    filters: dict[str, Any] = {}


class GuideOptions(BaseModel, frozen=True):
    descriptions: dict[str, tuple[str, ...]]
    exemplars: Path | None
    precision: Precision


class MethodOptions(BaseModel, frozen=True):
    name: str
    version: int = 1
    settings: dict[str, Any] = {}
    training: Training = Training()
    copies: int = 0
    annotations: Path | None = None  # given only to a method that reports its best epoch

    def method(self) -> ChangeMethod:
        return METHODS[self.name](self.settings)
