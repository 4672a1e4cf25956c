"""A method's weights on disk: every seed's in one safetensors file, with the encoders that they belong to."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from vidcause.changeit.methods.base import Weights
from vidcause.errors import UserError
from vidcause.files import atomic
from vidcause.models import Model
from vidcause.store.stages import FORMAT_VERSION


@dataclass(frozen=True)
class Trained:
    method: str
    settings: dict[str, Any]
    encoders: list[dict[str, str]]  # the image encoder, then the video encoder
    seeds: list[Weights]


def write_weights(path: Path, method: str, settings: dict[str, Any], models: list[Model], seeds: list[Weights]) -> None:
    arrays = {
        f"{seed}/{name}": np.ascontiguousarray(x) for seed, found in enumerate(seeds) for name, x in found.items()
    }
    encoders = [
        {"name": model.name, "revision": model.revision, "configuration": model.configuration} for model in models
    ]
    about = {"format_version": FORMAT_VERSION, "method": method, "encoders": encoders, "seeds": len(seeds)}
    with atomic(path) as partial:
        partial.write_bytes(save(arrays, {"vidcause": json.dumps(about | {"settings": settings})}))


def is_same_encoder(recorded: dict[str, str], model: Model) -> bool:
    """Release 0.1 recorded no configuration."""
    return recorded["revision"] == model.revision and recorded.get("configuration") in (None, model.configuration)


def read_weights(path: Path) -> Trained:
    try:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["vidcause"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
    except (SafetensorError, KeyError, TypeError):
        raise UserError(f"{path} is damaged, or holds no vidcause weights.") from None
    if about["format_version"] > FORMAT_VERSION:
        raise UserError(f"{path} comes from a later vidcause. Upgrade to read it.")
    seeds: list[Weights] = [{} for _ in range(about["seeds"])]
    for name, array in arrays.items():
        seed, key = name.split("/", 1)
        seeds[int(seed)][key] = array
    return Trained(about["method"], about.get("settings", {}), about["encoders"], seeds)
