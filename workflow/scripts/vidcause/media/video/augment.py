"""ChangeIt's augmentation (appendix B). One draw applies to every frame of a video."""

import zlib
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from PIL import Image, ImageEnhance

MAX_DEGREES = 5
MAX_CROP = 0.16
ENHANCERS = {"brightness": ImageEnhance.Brightness, "colour": ImageEnhance.Color, "contrast": ImageEnhance.Contrast}


@dataclass(frozen=True)
class Augmentation:
    degrees: float
    flip: bool
    margins: tuple[float, float, float, float]  # the shares cut from the left, top, right and bottom
    enhancer: str | None
    strength: float

    @classmethod
    def draw(cls, key: str, copy: int) -> Self:
        """The same for a video's nth copy on every machine."""
        rng = np.random.default_rng([zlib.crc32(key.encode()), copy])
        left, top, right, bottom = rng.uniform(0, MAX_CROP, 4).tolist()
        return cls(
            degrees=rng.uniform(-MAX_DEGREES, MAX_DEGREES),
            flip=rng.random() < 0.5,
            margins=(left, top, right, bottom),
            enhancer=str(rng.choice(list(ENHANCERS))) if rng.random() < 0.8 else None,
            strength=rng.uniform(0.6, 1.4),
        )

    def apply(self, picture: np.ndarray) -> np.ndarray:
        height, width = picture.shape[:2]
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), self.degrees, 1)
        picture = cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
        left, top, right, bottom = (round(x) for x in np.multiply(self.margins, (width, height, width, height)))
        picture = picture[top : height - bottom, left : width - right][:, :: -1 if self.flip else 1]
        if self.enhancer:
            picture = np.asarray(ENHANCERS[self.enhancer](Image.fromarray(picture)).enhance(self.strength))
        return np.ascontiguousarray(picture)
