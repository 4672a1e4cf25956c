"""SigLIP's towers, straight from its weights: importing transformers takes longer than encoding a short video."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from vidcause.device import find_device
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.media.encoders.clip import Clip
from vidcause.media.encoders.int8 import Int8Linear
from vidcause.media.encoders.pretrained import Layer
from vidcause.models import Model

# config.json leaves out what has these values.
DEFAULTS: dict[str, Any] = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12, "patch_size": 16}
DEFAULTS |= {"layer_norm_eps": 1e-6, "hidden_act": "gelu_pytorch_tanh"}


class Siglip(Clip):
    padding = "max_length"

    @classmethod
    def fits(cls, model: Model) -> bool:
        return "siglip" in model.config.get("model_type", "") and super().fits(model)

    def bears_int8(self) -> bool:
        return _is_usual(self.model) and _config(self.model, "vision")["hidden_size"] <= DEFAULTS["hidden_size"]

    @cached_property
    def image_tower(self) -> Layer:
        if _is_usual(self.model):
            return _image_tower(self.model, self.dtype, self.precision == "int8")
        return super().image_tower

    def read(self, texts: list[str]) -> torch.Tensor:
        return _read(self.model, texts) if _is_usual(self.model) else super().read(texts)


def _is_usual(model: Model) -> bool:
    """SigLIP, or SigLIP 2 at a fixed size, in the form in which they are published."""
    usual = all(_config(model, name)["hidden_act"] == DEFAULTS["hidden_act"] for name in ("vision", "text"))
    has_files = any(model.folder.glob("model*.safetensors")) and (model.folder / "tokenizer.json").exists()
    return model.config.get("model_type") == "siglip" and usual and has_files


class Tower:
    """The transformer that both towers have. Weights are mapped from disk, so the other tower is never read."""

    def __init__(self, model: Model, name: str, dtype: torch.dtype, int8: bool = False) -> None:
        self.model, self.prefix, self.dtype = model, f"{name}_model.", dtype
        self.config = _config(model, name)
        try:
            self.stored = {k: v for file in model.folder.glob("model*.safetensors") for k, v in load_file(file).items()}
        except SafetensorError as error:
            raise UserError(f"Cannot load {model.name} from {model.folder}: {error}") from None
        # The first block stays in float32: its rounding alone can move a frame's features by over 1%.
        count = self.config["num_hidden_layers"]
        self.blocks = [self._block(f"encoder.layers.{n}", int8 and n > 0) for n in range(count)]

    def weight(self, name: str) -> torch.Tensor:
        if self.prefix + name not in self.stored:
            raise UserError(f"{self.model.name} lacks weights, such as {self.prefix}{name}.")
        return self.stored[self.prefix + name].to(find_device(), self.dtype)

    def linear(self, *names: str, int8: bool = False) -> Layer:
        """Several layers that read the same input become one."""
        parts = ([self.weight(name + kind) for name in names] for kind in ("weight", "bias"))
        weight, bias = (torch.cat(tensors) if len(tensors) > 1 else tensors[0] for tensors in parts)
        return Int8Linear(weight, bias) if int8 else partial(functional.linear, weight=weight.flatten(1), bias=bias)

    def norm(self, name: str) -> Layer:
        weight, bias, eps = self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), self.config["layer_norm_eps"]
        return lambda rows: functional.layer_norm(rows, weight.shape, weight, bias, eps)

    def attend(self, *queries_keys_values: torch.Tensor) -> torch.Tensor:
        heads = self.config["num_attention_heads"]
        split = (rows.unflatten(2, (heads, -1)).transpose(1, 2) for rows in queries_keys_values)
        return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    def mlp(self, name: str, norm: str, int8: bool = False) -> Layer:
        """With its residual connection."""
        normalise = self.norm(f"{name}.{norm}")
        widen, narrow = (self.linear(f"{name}.mlp.{part}.", int8=int8) for part in ("fc1", "fc2"))
        return lambda rows: narrow(_gelu(widen(normalise(rows)))).add_(rows)

    def transform(self, tokens: torch.Tensor) -> torch.Tensor:
        for block in self.blocks:
            tokens = block(tokens)
        return tokens

    def _block(self, name: str, int8: bool) -> Layer:
        normalise, mlp = self.norm(f"{name}.layer_norm1"), self.mlp(name, "layer_norm2", int8)
        project = self.linear(*(f"{name}.self_attn.{part}_proj." for part in "qkv"), int8=int8)
        mix = self.linear(f"{name}.self_attn.out_proj.", int8=int8)
        return lambda tokens: mlp(mix(self.attend(*project(normalise(tokens)).chunk(3, 2))).add_(tokens))


def _image_tower(model: Model, dtype: torch.dtype, int8: bool) -> Layer:
    """From normalised pixels, N × 3 × height × width."""
    tower = Tower(model, "vision", dtype, int8)
    embed, size = tower.linear("embeddings.patch_embedding."), tower.config["patch_size"]
    positions, normalise = tower.weight("embeddings.position_embedding.weight"), tower.norm("post_layernorm")
    weight, bias = (tower.weight(f"head.attention.in_proj_{kind}") for kind in ("weight", "bias"))
    width = weight.shape[1]
    probe = functional.linear(tower.weight("head.probe"), weight[:width], bias[:width])
    mix, mlp = tower.linear("head.attention.out_proj."), tower.mlp("head", "layernorm")

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        patches = pixels.unfold(2, size, size).unfold(3, size, size).permute(0, 2, 3, 1, 4, 5).flatten(3).flatten(1, 2)
        tokens = normalise(tower.transform(embed(patches) + positions))
        keys, values = functional.linear(tokens, weight[width:], bias[width:]).chunk(2, 2)
        return mlp(mix(tower.attend(probe.expand(len(pixels), -1, -1), keys, values)))[:, 0]

    return forward


def _read(model: Model, texts: Sequence[str]) -> torch.Tensor:
    """SigLIP learnt from text padded to its full length, and pools the last position."""
    tower, tokenizer = Tower(model, "text", torch.float32), Tokenizer.from_file(str(model.folder / "tokenizer.json"))
    words, positions = (tower.weight(f"embeddings.{kind}_embedding.weight") for kind in ("token", "position"))
    pad = read_json(model.folder / "tokenizer_config.json")["pad_token"]
    tokenizer.enable_truncation(len(positions))
    tokenizer.enable_padding(length=len(positions), pad_id=tokenizer.token_to_id(pad), pad_token=pad)
    ids = torch.tensor([tokenizer.encode(text).ids for text in texts], device=words.device)
    return tower.linear("head.")(tower.norm("final_layer_norm")(tower.transform(words[ids] + positions)[:, -1]))


def _config(model: Model, tower: str) -> dict[str, Any]:
    return DEFAULTS | model.config.get(f"{tower}_config", {})


def _gelu(rows: torch.Tensor) -> torch.Tensor:
    if rows.is_cuda or rows.dtype != torch.float32:
        return functional.gelu(rows, approximate="tanh")
    # The same function, as ½(1 + tanh u) = σ(2u). A processor takes the sigmoid several times faster.
    return (rows * rows).mul_(0.0713548163).add_(1.5957691216).mul_(rows).sigmoid_().mul_(rows)
