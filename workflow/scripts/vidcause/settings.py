"""What every group of settings shares."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from vidcause.errors import suggest
from vidcause.paths import expand_home

T = TypeVar("T")


def _listed(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str | int) else value


Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]  # a lone value may stand for a list of one
Location = Annotated[Path, AfterValidator(expand_home)]
Precision = Literal["auto", "float32", "bfloat16", "int8"]


class Settings(BaseModel):
    """Strict and frozen. The docstring under a field is its description in config/config.yaml."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )
    incidental: ClassVar[tuple[str, ...]] = ()  # fields that change no result, and so rerun nothing

    @classmethod
    def known_keys(cls, values: dict[Any, Any]) -> Collection[str]:
        return cls.model_fields

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, values: Any) -> Any:
        if isinstance(values, dict):
            known = cls.known_keys(values)
            for key in values:
                if key not in known:
                    raise ValueError(f"unknown key '{key}'. {suggest(str(key), known)}")
        return {} if values is None else values


class Download(Settings):
    incidental = ("videos_per_hour", "retries", "backoff_s", "block_waits", "cookies", "allow_missing")

    folder: Location = Path("resources/downloads")
    """Listings, videos and captions. No run deletes anything here."""
    videos_per_hour: float = Field(240, gt=0)
    """The pace of requests to YouTube, over all jobs. Guests are blocked at about 300."""
    retries: int = Field(3, ge=0)
    """Further tries after a passing error."""
    backoff_s: float = Field(10, ge=0)
    """The wait before the first retry. It doubles each time. The first pause in a block is 90 times as long."""
    block_waits: int = Field(6, ge=0, le=12)
    """Pauses before a run gives up on a block, each twice the last: 15 minutes to 8 hours, about 16 hours in all."""
    cookies: Location | None = None
    """A cookies.txt file in Netscape format. It is never changed, logged or copied to disk."""
    search_results: int = Field(2000, ge=1)
    """The most videos that the searches of one category give together."""
    allow_missing: bool = False
    """Go on with the videos that have arrived when others are still pending. The metrics say how many."""


class Motion(Settings):
    frame_step: int = Field(100, ge=1)
    """Frames this far apart are compared."""
    max_correlation: float = Field(0.8, ge=-1, le=1)
    """Footage whose median correlation is higher is dropped as static."""
