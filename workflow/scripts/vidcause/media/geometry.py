"""The size and crop at which a model takes its pictures."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vidcause.errors import UserError
from vidcause.files import read_record
from vidcause.models import Model


@dataclass(frozen=True)
class Geometry:
    width: int
    height: int
    shortest_edge: int | None = None  # scale to this and cut out the centre; None squeezes the whole picture in

    def scaled(self, width: int, height: int) -> tuple[int, int]:
        """The size to give a picture before `crop`."""
        if self.shortest_edge is None:
            return self.width, self.height
        scale = self.shortest_edge / min(width, height)
        return max(self.width, round(width * scale)), max(self.height, round(height * scale))

    def crop(self, picture: np.ndarray) -> np.ndarray:
        top, left = (picture.shape[0] - self.height) // 2, (picture.shape[1] - self.width) // 2
        return picture[top : top + self.height, left : left + self.width]

    def fit(self, picture: np.ndarray) -> np.ndarray:
        size = self.scaled(picture.shape[1], picture.shape[0])
        return self.crop(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def read_preprocessor(model: Model) -> dict[str, Any]:
    """Read as plain JSON, since transformers' image processors want torchvision."""
    settings = read_record(model.folder / "preprocessor_config.json")
    settings = settings or read_record(model.folder / "processor_config.json").get("image_processor", {})
    if not settings.get("size"):
        raise UserError(
            f"{model.name} is no image encoder of a fixed size: it lacks a size in preprocessor_config.json."
        )
    return settings


def read_geometry(model: Model) -> Geometry:
    settings = read_preprocessor(model)
    size = settings["size"]
    if isinstance(size, dict) and "height" in size:
        return Geometry(size["width"], size["height"])
    edge = size["shortest_edge"] if isinstance(size, dict) else size
    if not settings.get("do_center_crop"):
        return Geometry(edge, edge)
    crop = settings.get("crop_size") or edge
    return Geometry(crop["width"], crop["height"], edge) if isinstance(crop, dict) else Geometry(crop, crop, edge)
