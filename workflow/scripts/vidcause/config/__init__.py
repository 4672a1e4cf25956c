"""The config schema: every key with its default and meaning."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationError

from vidcause.changeit.settings import ChangeIt
from vidcause.errors import UserError
from vidcause.settings import Download, Precision, Settings
from vidcause.whyact.settings import WhyAct


class Config(Settings):
    encoder: str = "google/siglip2-base-patch16-224"
    """Hub name or folder of the model that turns frames into features: SigLIP, CLIP, or image-only like DINOv2."""
    precision: Precision = "auto"
    """Of the encoder. `auto` is int8 for a base SigLIP on a CPU, else bfloat16 if the hardware has it, else float32."""
    shard_size: int = Field(128, ge=1)
    """About this many videos at most make one job."""
    gpus: int = Field(1, ge=0, le=1)
    """GPUs that a model's job takes, of this machine or of a cluster. With 0, as in the demo, all runs on the CPU."""
    gpu_partition: str | None = None
    """The SLURM partition of every job that takes a GPU. Other jobs go where the profile says."""
    download: Download = Download()
    changeit: ChangeIt = ChangeIt()
    whyact: WhyAct = WhyAct()

    @property
    def is_demo(self) -> bool:
        return not (self.changeit.names_data or self.whyact.names_data)

    @property
    def has_changeit(self) -> bool:
        return self.is_demo or self.changeit.names_data

    @property
    def has_whyact(self) -> bool:
        return self.is_demo or self.whyact.names_data

    @property
    def has_vlogs(self) -> bool:
        return self.is_demo or bool(self.whyact.vlogs)


def parse_config(values: Any, source: str = "config") -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise UserError("\n".join(_explain(problem, source) for problem in error.errors())) from None


def merge(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges configs: mappings recursively, anything else replaced."""
    merged = dict(base)
    for key, value in overrides.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both else value
    return merged


def _explain(problem: Mapping[str, Any], source: str) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str) and re.fullmatch(r"[\w.:]+", part))
    where = f"{source}, at '{key}'" if key else source
    if problem["type"] == "value_error":
        return f"{where}: {problem['ctx']['error']}"
    return f"{where}: {problem['msg']}, not {problem['input']!r}."
