"""An encoder's towers in torch: on a GPU, in bfloat16, and to be converted."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from vidcause.errors import UserError, first_line
from vidcause.media.geometry import read_preprocessor
from vidcause.models import Model, load_network

Forward = Callable[[Any, torch.Tensor], torch.Tensor]  # from a network of transformers, and its input


class Tower(torch.nn.Module):
    unused: str

    def __init__(self, model: Model, forward: Forward, device: str = "cpu", dtype: str = "float32") -> None:
        """Weights are mapped from disk, so the other tower is never read."""
        super().__init__()
        try:
            network, absent = load_network(model, "AutoModel", dtype="auto")
        except Exception as error:  # a damaged file, an unknown architecture and a missing package share no class
            raise UserError(f"Cannot load {model.name} from {model.folder}: {first_line(error)}") from None
        if missing := sorted(key for key in absent if "pooler" not in key):
            raise UserError(f"{model.name} lacks weights, such as {missing[0]}, so its features would be random.")
        if hasattr(network, self.unused):
            delattr(network, self.unused)
        network.has_pooler = not absent
        self.step, self.device, self.dtype = forward, device, getattr(torch, dtype)
        self.network = network.eval().to(device, self.dtype)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return self.step(self.network, values)

    @torch.inference_mode()
    def run(self, values: np.ndarray) -> np.ndarray:
        return self(torch.from_numpy(values).to(self.device)).float().cpu().numpy()


class TextTower(Tower):
    unused = "vision_model"


class ImageTower(Tower):
    """It takes N × height × width × 3 bytes, and gives `forward` normalised pixels, N × 3 × height × width."""

    unused = "text_model"

    def __init__(self, model: Model, forward: Forward, device: str = "cpu", dtype: str = "float32") -> None:
        super().__init__(model, forward, device, dtype)
        settings = read_preprocessor(model)
        self.mean, self.std = (
            255 * torch.tensor(settings.get(name, 0.5), device=device).view(-1, 1, 1)
            for name in ("image_mean", "image_std")
        )

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return super().forward(((values.permute(0, 3, 1, 2).float() - self.mean) / self.std).to(self.dtype))
