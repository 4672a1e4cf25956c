"""The classifiers of section 5.1, as functions of a dict of tensors."""

import numpy as np
import torch
from torch.nn import functional

Tensors = dict[str, torch.Tensor]


def new_head(name: str, inputs: int, hidden: int, outputs: int, generator: torch.Generator) -> Tensors:
    """A two-layer MLP with He's initialisation, or a linear layer if `hidden` is 0."""
    sizes = {"hidden": (hidden, inputs), "output": (outputs, hidden)} if hidden else {"output": (outputs, inputs)}
    tensors = {}
    for layer, size in sizes.items():
        tensors[f"{name}.{layer}.weight"] = torch.randn(size, generator=generator) * (2 / size[1]) ** 0.5
        tensors[f"{name}.{layer}.bias"] = torch.zeros(size[0])
    return tensors


def apply_head(name: str, tensors: Tensors, rows: torch.Tensor) -> torch.Tensor:
    """Float32 logits, computed at the rows' precision."""

    def layer(part: str, values: torch.Tensor) -> torch.Tensor:
        weight, bias = (tensors[f"{name}.{part}.{kind}"].to(values.dtype) for kind in ("weight", "bias"))
        return functional.linear(values, weight, bias)

    if f"{name}.hidden.weight" in tensors:
        rows = layer("hidden", rows).relu_()
    return layer("output", rows).float()


def to_arrays(tensors: Tensors) -> dict[str, np.ndarray]:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def to_tensors(arrays: dict[str, np.ndarray]) -> Tensors:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
