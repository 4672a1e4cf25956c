"""The towers of any other encoder, through transformers."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import torch

from vidcause.device import find_device
from vidcause.errors import UserError, first_line
from vidcause.media.encoders.int8 import Int8Linear
from vidcause.models import Model, load_network


def window(model: Model) -> int:
    """How many frames the model reads together."""
    is_xclip = model.config.get("model_type") == "xclip"
    return int(model.config.get("vision_config", {}).get("num_frames", 8)) if is_xclip else 1


def image_tower(model: Model, dtype: torch.dtype, int8: bool) -> Callable[[torch.Tensor], torch.Tensor]:
    """From normalised pixels, N × 3 × height × width."""
    network, has_pooler = _load(model, unused="text_model", dtype=dtype)
    frames = window(model)
    for name, layer in list(network.named_modules()):
        # The blocks after the first, as in SigLIP. Pooling heads cost little, and some read their weights directly.
        if int8 and type(layer) is torch.nn.Linear and re.search(r"\.[1-9]\d*\.", name):
            network.set_submodule(name, Int8Linear(layer.weight, layer.bias))

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        if frames > 1:
            # X-CLIP learnt from eight frames about a second apart, so it needs no more frames than the image encoder.
            # A clip's embedding is the mean of these rows.
            padded = torch.cat([pixels, pixels[-1:].expand(-len(pixels) % frames, -1, -1, -1)])
            rows = network.visual_projection(network.vision_model(pixel_values=padded).pooler_output)
            return network.mit(rows.unflatten(0, (-1, frames))).last_hidden_state.flatten(0, 1)[: len(pixels)]
        if hasattr(network, "get_image_features"):
            return network.get_image_features(pixel_values=pixels).pooler_output
        output = network(pixel_values=pixels)
        pooled = getattr(output, "pooler_output", None) if has_pooler else None
        return output.last_hidden_state[:, 0] if pooled is None else pooled.flatten(1)

    return forward


def embed_texts(model: Model, texts: Sequence[str]) -> torch.Tensor:
    from transformers import AutoTokenizer

    network, _ = _load(model, unused="vision_model", dtype=torch.float32)
    tokens = AutoTokenizer.from_pretrained(model.folder)(
        list(texts),
        padding="max_length" if "siglip" in network.config.model_type else "longest",
        truncation=True,
        max_length=network.config.text_config.max_position_embeddings,
        return_tensors="pt",
    )
    return network.get_text_features(input_ids=tokens["input_ids"].to(find_device())).pooler_output


def _load(model: Model, unused: str, dtype: torch.dtype) -> tuple[Any, bool]:
    """Weights are mapped from disk, so the tower that is dropped here is never read."""
    try:
        network, absent = load_network(model, "AutoModel", dtype="auto")
    except Exception as error:  # a damaged file, an unknown architecture and a missing package share no class
        raise UserError(f"Cannot load {model.name} from {model.folder}: {first_line(error)}") from None
    missing = [key for key in absent if "pooler" not in key]
    if missing:
        raise UserError(f"{model.name} lacks weights, such as {missing[0]}, so its features would be random.")
    if hasattr(network, unused):
        delattr(network, unused)
    return network.eval().to(find_device(), dtype), not absent
