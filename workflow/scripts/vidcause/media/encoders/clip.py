"""CLIP, and any other model with an image tower and a text tower."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vidcause.files import digest, read_record, write_json
from vidcause.media.encoders.pretrained import Pretrained
from vidcause.media.runtime.cache import model_cache
from vidcause.models import Model

if TYPE_CHECKING:
    from torch import Tensor


class ClipEncoder(Pretrained):
    padding: str | bool = False

    @classmethod
    def fits(cls, model: Model) -> bool:
        return "text_config" in model.config

    def look(self, network: Any, pixels: "Tensor") -> "Tensor":
        return network.get_image_features(pixel_values=pixels).pooler_output

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Each phrase is read by itself, once, and then kept. Always in float32, since phrases differ little."""
        folder = model_cache(self.model) / "phrases"
        return np.array([self._embed_text(text.lower(), folder) for text in texts], np.float32)

    def open_text_tower(self) -> Callable[[str], np.ndarray]:
        from transformers import AutoTokenizer

        from vidcause.media.encoders.towers import TextTower

        tower = TextTower(self.model, lambda net, ids: net.get_text_features(input_ids=ids).pooler_output, self.device)
        tokenizer, config = AutoTokenizer.from_pretrained(self.model.folder), tower.network.config.text_config
        how = {"padding": self.padding, "truncation": True, "max_length": config.max_position_embeddings}
        return lambda text: tower.run(np.array([tokenizer(text, **how)["input_ids"]]))[0]

    @cached_property
    def _text_tower(self) -> Callable[[str], np.ndarray]:
        return self.open_text_tower()

    def _embed_text(self, text: str, folder: Path) -> list[float]:
        file = folder / f"{digest(text)}.json"
        if not (kept := read_record(file)):
            write_json(file, kept := {"row": self._text_tower(text).tolist()}, indent=None)
        return list(kept["row"])
