"""CLIP, and any other model with an image tower and a text tower."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from vidcause.media.encoders.pretrained import Pretrained
from vidcause.models import Model


class Clip(Pretrained):
    padding = "longest"

    @classmethod
    def fits(cls, model: Model) -> bool:
        return "text_config" in model.config

    def look(self, network: Any, pixels: torch.Tensor) -> torch.Tensor:
        return network.get_image_features(pixel_values=pixels).pooler_output

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Always in float32: a handful of phrases costs little, and their differences are small."""
        return self.read([text.lower() for text in texts]).cpu().numpy()

    def read(self, texts: list[str]) -> torch.Tensor:
        from transformers import AutoTokenizer

        network = self.load("vision_model", torch.float32)
        length = network.config.text_config.max_position_embeddings
        tokenizer = AutoTokenizer.from_pretrained(self.model.folder)
        tokens = tokenizer(texts, padding=self.padding, truncation=True, max_length=length, return_tensors="pt")
        return network.get_text_features(input_ids=tokens["input_ids"].to(self.device)).pooler_output
