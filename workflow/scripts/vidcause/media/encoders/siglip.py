"""SigLIP and SigLIP 2, at a fixed resolution."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from vidcause.cores import job_cores
from vidcause.files import read_json
from vidcause.media.encoders.clip import ClipEncoder
from vidcause.media.runtime.cache import converted
from vidcause.media.runtime.session import Unconvertible, in_onnx_runtime
from vidcause.models import Model

if TYPE_CHECKING:
    from torch import Tensor

BASE_WIDTH = 768
WORDS, POSITIONS = (f"text_model.embeddings.{kind}_embedding.weight" for kind in ("token", "position"))


class Siglip(ClipEncoder):
    padding = "max_length"  # it learnt from text padded to its full length, and pools the last position

    @classmethod
    def fits(cls, model: Model) -> bool:
        return "siglip" in model.config.get("model_type", "") and super().fits(model)

    def bears_int8(self) -> bool:
        return bool(self.model.config.get("vision_config", {}).get("hidden_size", BASE_WIDTH) <= BASE_WIDTH)

    def open_text_tower(self) -> Callable[[str], np.ndarray]:
        """Converted, for a quick start. A model that is not saved as the published ones are runs in torch."""
        folder = self.model.folder
        try:
            stored = safe_open(folder / "model.safetensors", "numpy")
            # Two thirds of the tower are the table of words. It stays where it is, and only a few rows are read.
            words, positions = stored.get_slice(WORDS), stored.get_tensor(POSITIONS)
            tokenise = _open_tokeniser(folder, len(positions))
            graph = converted(self.model, "phrases-float32", lambda target: self._convert_text(target, positions))
        except (FileNotFoundError, SafetensorError, TypeError, KeyError, ValueError, Unconvertible):
            return super().open_text_tower()
        tower = in_onnx_runtime(graph, job_cores(), briefly=True)
        return lambda text: tower(np.stack([words[n : n + 1] for n in tokenise(text)], 1, dtype="f4"))[0]

    def _convert_text(self, folder: Path, positions: np.ndarray) -> None:
        from vidcause.media.encoders.towers import TextTower
        from vidcause.media.runtime.export import export

        export(TextTower(self.model, _read_words), np.zeros((1, *positions.shape), np.float32), folder)


def _open_tokeniser(folder: Path, length: int) -> Callable[[str], list[int]]:
    settings = read_json(folder / "tokenizer_config.json")
    pad, pieces = settings["pad_token"], folder / "tokenizer.model"
    # SigLIP 2's tokenizer.json takes two seconds and 400 MB to read. SentencePiece's file of it takes a twentieth.
    as_published = (settings.get("tokenizer_class"), settings.get("add_bos_token")) == ("GemmaTokenizer", False)
    if as_published and pieces.exists():
        gemma = SentencePieceProcessor(model_file=str(pieces))
        return lambda text: [*gemma.encode(text)[: length - 1], gemma.eos_id(), *[gemma.pad_id()] * length][:length]
    tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id(pad), pad_token=pad)
    tokenizer.enable_truncation(length)
    return lambda text: tokenizer.encode(text).ids


def _read_words(network: Any, words: "Tensor") -> "Tensor":
    tower = network.text_model
    tokens = tower.encoder(inputs_embeds=tower.embeddings(inputs_embeds=words)).last_hidden_state
    return tower.head(tower.final_layer_norm(tokens[:, -1]))
