"""What the built-in families share: a model of transformers, on a GPU in torch or converted for the CPU."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vidcause.cores import job_cores
from vidcause.device import encoder_device, fast_dtype
from vidcause.errors import UserError
from vidcause.media.encoders.base import Encoder
from vidcause.media.geometry import read_geometry
from vidcause.media.runtime.cache import converted
from vidcause.media.runtime.session import Unconvertible, open_session, suits_openvino
from vidcause.models import Model
from vidcause.progress import log

if TYPE_CHECKING:
    from torch import Tensor


class Pretrained(Encoder):
    """A family says which models it `fits` and how they `look`. It imports no torch, which takes seconds."""

    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.model, self.geometry, self.device = model, read_geometry(model), encoder_device()
        self.window, self.precision = self.read_window(), self._choose_precision(precision)
        self.is_converted = self.device == "cpu" and (self.precision != "bfloat16" or suits_openvino())
        # Converted, each core takes a picture of its own, which stays in its cache and waits for no other core.
        self.streams, size = (job_cores(), 1) if self.is_converted else (1, 8 if self.device == "cpu" else 128)
        self.batch_size = self.window * -(-size // self.window)

    @classmethod
    def fits(cls, model: Model) -> bool:
        raise NotImplementedError

    def look(self, network: Any, pixels: "Tensor") -> "Tensor":
        """The rows for whole windows of normalised pixels, N × 3 × height × width."""
        raise NotImplementedError

    def read_window(self) -> int:
        return 1

    def bears_int8(self) -> bool:
        """Whether its features in int8 were measured to stay close to float32's."""
        return False

    def prepare(self) -> None:
        _ = self._image_tower

    def embed_pictures(self, pictures: np.ndarray) -> np.ndarray:
        whole_windows = np.concatenate([pictures, pictures[-1:].repeat(-len(pictures) % self.window, axis=0)])
        return self._image_tower(whole_windows)[: len(pictures)]

    @cached_property
    def _image_tower(self) -> Callable[[np.ndarray], np.ndarray]:
        if self.is_converted:
            try:
                graph = converted(self.model, "pictures" + "-int8" * (self.precision == "int8"), self._convert)
                return open_session(graph, self.precision, streams=self.streams)
            except Unconvertible as cause:
                if self.precision == "int8":
                    advice = "Use `precision: float32`."
                    raise UserError(f"{self.model.name} cannot be converted to int8 ({cause}). {advice}") from None
                log.warning("%s runs in torch, since it cannot be converted: %s", self.model.name, cause)
                self.streams = 1
        import torch

        from vidcause.media.encoders.towers import ImageTower

        torch.set_num_threads(job_cores())
        return ImageTower(self.model, self.look, self.device, self.precision).run

    def _convert(self, folder: Path) -> None:
        from vidcause.media.encoders.towers import ImageTower
        from vidcause.media.runtime.export import export

        example = np.zeros((self.batch_size, self.geometry.height, self.geometry.width, 3), np.uint8)
        export(ImageTower(self.model, self.look), example, folder, self.precision == "int8")

    def _choose_precision(self, wanted: str) -> str:
        if wanted == "int8" and self.device != "cpu":
            raise UserError("`precision: int8` is for CPUs, and this job has a GPU. Use `precision: auto`.")
        if wanted != "auto":
            return wanted
        return "int8" if self.device == "cpu" and self.bears_int8() else str(fast_dtype()).removeprefix("torch.")
