"""Pretrained models that turn pictures, and for some models words, into vectors of one space."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from vidcause.device import fast_dtype, find_device
from vidcause.errors import UserError
from vidcause.media.geometry import read_geometry, read_preprocessor
from vidcause.models import Model


class ImageEncoder:
    """SigLIP, CLIP, an image-only model such as DINOv2, or X-CLIP, which reads a window of frames together."""

    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.geometry = read_geometry(model)
        self.device = find_device()
        self.dtype = fast_dtype() if precision == "auto" else getattr(torch, precision)
        self.precision = str(self.dtype).removeprefix("torch.")
        self.network, self.has_pooler = _load(model, unused="text_model", dtype=self.dtype)
        self.window = getattr(getattr(self.network.config, "vision_config", None), "num_frames", 1)
        # A small batch keeps a CPU's activations in its cache; a GPU needs a large one.
        self.batch_size = self.window * -(-(128 if self.device.type == "cuda" else 8) // self.window)
        settings = read_preprocessor(model)
        self.mean, self.std = (
            255 * torch.tensor(settings.get(name, 0.5), device=self.device).view(-1, 1, 1)
            for name in ("image_mean", "image_std")
        )

    @torch.inference_mode()
    def embed(self, pictures: np.ndarray) -> np.ndarray:
        """One float32 row for each of N×H×W×3 bytes at `geometry`. For X-CLIP they are a video's seconds, in order."""
        rows = []
        for batch in torch.from_numpy(pictures).split(self.batch_size):
            pixels = (batch.to(self.device).permute(0, 3, 1, 2) - self.mean) / self.std
            rows.append(self._forward(pixels.to(self.dtype)).float().cpu())
        return torch.cat(rows).numpy()

    def embed_stills(self, pictures: np.ndarray) -> np.ndarray:
        """As `embed`, for unrelated pictures: X-CLIP sees each as a clip that stands still."""
        return self.embed(pictures.repeat(self.window, axis=0))[:: self.window]

    def _forward(self, pixels: torch.Tensor) -> torch.Tensor:
        network, count = self.network, len(pixels)
        if self.window > 1:
            # X-CLIP learnt from eight frames about a second apart, so it needs no more frames than the image encoder.
            # A clip's embedding is the mean of these rows.
            pixels = torch.cat([pixels, pixels[-1:].expand(-count % self.window, -1, -1, -1)])
            frames = network.visual_projection(network.vision_model(pixel_values=pixels).pooler_output)
            return network.mit(frames.unflatten(0, (-1, self.window))).last_hidden_state.flatten(0, 1)[:count]
        if hasattr(network, "get_image_features"):
            return network.get_image_features(pixel_values=pixels).pooler_output
        output = network(pixel_values=pixels)
        pooled = getattr(output, "pooler_output", None) if self.has_pooler else None
        return output.last_hidden_state[:, 0] if pooled is None else pooled.flatten(1)


@torch.inference_mode()
def embed_texts(model: Model, texts: Sequence[str]) -> np.ndarray:
    """Always in float32: a handful of phrases costs little, and their differences are small."""
    network, _ = _load(model, unused="vision_model", dtype=torch.float32)
    # SigLIP learnt from lower case padded to its full length, and pools the last position.
    tokens = AutoTokenizer.from_pretrained(model.folder)(
        [text.lower() for text in texts],
        padding="max_length" if "siglip" in network.config.model_type else "longest",
        truncation=True,
        max_length=network.config.text_config.max_position_embeddings,
        return_tensors="pt",
    )
    return network.get_text_features(input_ids=tokens["input_ids"].to(find_device())).pooler_output.cpu().numpy()


def _load(model: Model, unused: str, dtype: torch.dtype) -> tuple[Any, bool]:
    """Weights are mapped from disk, so the tower that is dropped here is never read."""
    logging.disable_progress_bar()
    try:
        network, report = AutoModel.from_pretrained(model.folder, dtype="auto", output_loading_info=True)
    except Exception as error:  # a damaged file, an unknown architecture and a missing package share no class
        raise UserError(f"Cannot load {model.name} from {model.folder}: {str(error).strip().splitlines()[0]}") from None
    missing = [key for key in report["missing_keys"] if "pooler" not in key]
    if missing:
        raise UserError(f"{model.name} lacks weights, such as {missing[0]}, so its features would be random.")
    if hasattr(network, unused):
        delattr(network, unused)
    return network.eval().to(find_device(), dtype), not report["missing_keys"]
