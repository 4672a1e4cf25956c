"""A linear layer in 8-bit integers, whose products x86 processors take at least twice as fast as float32's."""

import math
from functools import cache

import torch

# A few channels of a transformer are many times larger than the rest, and would leave those no bits. Rotating each
# block of channels by a Hadamard matrix spreads them out; the weights are rotated alike, so the product is the same.
BLOCK = 32
# AVX2 adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
MAX_WEIGHT = 63


def is_supported() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512") and torch.backends.mkldnn.is_available()


class Int8Linear(torch.nn.Module):
    """Each row of the input and of the weights has its own scale, so nothing is calibrated on any data."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        rotated, self.scales = _rotate(weight.detach().float(), MAX_WEIGHT)
        self.packed = torch.ops.onednn.qlinear_prepack(rotated.div_(self.scales).round_().to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach().float()

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        rotated, scales = _rotate(rows.flatten(0, -2), 127)
        levels = rotated.div_(scales).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, self.packed, self.scales[:, 0], self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scales, out=product).unflatten(0, rows.shape[:-1])


def _rotate(rows: torch.Tensor, levels: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The rotated rows, and the step that fits each into ± `levels`."""
    size = math.gcd(BLOCK, rows.shape[1])
    rotated = (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    return rotated, largest.clamp_(min=1e-12) / levels


@cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
