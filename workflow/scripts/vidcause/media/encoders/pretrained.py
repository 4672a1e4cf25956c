"""What the built-in families share: a model of transformers, in some precision on some device."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch

from vidcause.cores import job_cores
from vidcause.device import fast_dtype, find_device
from vidcause.errors import UserError, first_line
from vidcause.media.encoders import int8
from vidcause.media.encoders.base import Encoder, Tag
from vidcause.media.geometry import read_geometry, read_preprocessor
from vidcause.models import Model, load_network

Layer = Callable[[torch.Tensor], torch.Tensor]


class Pretrained(Encoder):
    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.model, self.geometry, self.device = model, read_geometry(model), find_device().type
        self.precision = self._choose_precision(precision)
        self.dtype = torch.bfloat16 if self.precision == "bfloat16" else torch.float32
        self.window = self.read_window()
        # Each core takes a small batch of its own, which stays in its cache and waits for no other core.
        # bfloat16's kernels rearrange the weights for every batch, so there all cores share a larger one.
        self.streams, size = job_cores(), 2
        if self.device != "cpu" or self.dtype == torch.bfloat16:
            self.streams, size = 1, 8 if self.device == "cpu" else 128
        self.batch_size = self.window * -(-size // self.window)
        settings = read_preprocessor(model)
        self.mean, self.std = (
            255 * torch.tensor(settings.get(name, 0.5), device=self.device).view(-1, 1, 1)
            for name in ("image_mean", "image_std")
        )

    @classmethod
    @abstractmethod
    def fits(cls, model: Model) -> bool:
        """Whether the model is of this family."""

    @abstractmethod
    def look(self, network: Any, pixels: torch.Tensor) -> torch.Tensor:
        """The rows for normalised pixels, N × 3 × height × width."""

    def read_window(self) -> int:
        return 1

    def bears_int8(self) -> bool:
        """Whether its features in int8 were measured to stay close to float32's."""
        return False

    @cached_property
    def image_tower(self) -> Layer:
        network = self.load("text_model", self.dtype)
        for name, layer in list(network.named_modules()):
            # The blocks after the first. Pooling heads cost little, and some read their weights directly.
            if self.precision == "int8" and type(layer) is torch.nn.Linear and re.search(r"\.[1-9]\d*\.", name):
                network.set_submodule(name, int8.Int8Linear(layer.weight, layer.bias))
        return partial(self.look, network)

    def embed_each(self, batches: Iterable[tuple[Tag, np.ndarray]]) -> Iterator[tuple[Tag, np.ndarray]]:
        _ = self.image_tower  # loaded once, before the threads start
        return super().embed_each(batches)

    @torch.inference_mode()
    def embed_pictures(self, pictures: np.ndarray) -> np.ndarray:
        torch.set_num_threads(job_cores() // self.streams)
        pixels = (torch.from_numpy(pictures).to(self.device).permute(0, 3, 1, 2) - self.mean) / self.std
        return self.image_tower(pixels.to(self.dtype)).float().cpu().numpy()

    def load(self, unused: str, dtype: torch.dtype) -> Any:
        """Weights are mapped from disk, so the tower that is dropped here is never read."""
        model = self.model
        try:
            network, absent = load_network(model, "AutoModel", dtype="auto")
        except Exception as error:  # a damaged file, an unknown architecture and a missing package share no class
            raise UserError(f"Cannot load {model.name} from {model.folder}: {first_line(error)}") from None
        missing = [key for key in absent if "pooler" not in key]
        if missing:
            raise UserError(f"{model.name} lacks weights, such as {missing[0]}, so its features would be random.")
        if hasattr(network, unused):
            delattr(network, unused)
        network.has_pooler = not absent
        return network.eval().to(self.device, dtype)

    def _choose_precision(self, wanted: str) -> str:
        can_int8 = self.device == "cpu" and int8.is_supported()
        if wanted == "int8" and not can_int8:
            raise UserError("`precision: int8` needs an x86 processor with AVX2, and no GPU. Use `precision: auto`.")
        if wanted != "auto":
            return wanted
        if fast_dtype() == torch.bfloat16:
            return "bfloat16"
        return "int8" if can_int8 and self.bears_int8() else "float32"
