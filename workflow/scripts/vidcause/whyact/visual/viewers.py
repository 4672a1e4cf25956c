"""The three models that look at a clip. Each sees its pictures a batch at a time, then saves a description."""

import re
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
import transformers

from vidcause.files import read_json, write_json
from vidcause.media.encoders.families import open_encoder
from vidcause.media.geometry import Geometry, read_preprocessor
from vidcause.models import Model
from vidcause.tables.features import features_writer
from vidcause.whyact.networks.base import Network
from vidcause.whyact.visual import Kind
from vidcause.whyact.visual.sampling import Sampling, Uncropped

# DETR's ResNet is published under timm's names. transformers has the same network under these.
TIMM_NAMES = {
    r"model\.conv1": "model.embedder.embedder.convolution",
    r"model\.bn1": "model.embedder.embedder.normalization",
    **{rf"model\.layer{n + 1}\.": f"model.encoder.stages.{n}.layers." for n in range(4)},
    **{rf"\.conv{n + 1}\.": f".layer.{n}.convolution." for n in range(3)},
    **{rf"\.bn{n + 1}\.": f".layer.{n}.normalization." for n in range(3)},
    r"downsample\.0": "shortcut.convolution",
    r"downsample\.1": "shortcut.normalization",
}
RESNET_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}
CAPTION_STEP_S, PICTURES_A_SLOT, CAPTION_TOKENS, SLOTS_AT_ONCE = 5, 2, 30, 16


class Viewer(Protocol):
    @property
    def sampling(self) -> Sampling: ...

    def look(self, pictures: np.ndarray) -> list[Any]:
        """Something for each picture."""

    def save(self, seen: list[Any], target: Path) -> None: ...


class _PictureNetwork(Network):
    def pixels(self, pictures: np.ndarray) -> torch.Tensor:
        settings = read_preprocessor(self.model)
        scaled = (pictures / np.float32(255) - np.float32(settings["image_mean"])) / np.float32(settings["image_std"])
        return torch.from_numpy(scaled).permute(0, 3, 1, 2).to(self.device)

    def write(self, target: Path, **description: Any) -> None:
        """With its precision, which under `auto` depends on the machine."""
        write_json(target, description | {"precision": str(self.dtype).removeprefix("torch.")}, indent=None)


class Detector(_PictureNetwork):
    """Saves the highest confidence of each kind of object, so that the threshold is applied later."""

    auto_class = "AutoModelForObjectDetection"
    purpose = "a DETR or YOLOS detector, such as facebook/detr-resnet-50"

    def load_options(self) -> dict[str, Any]:
        settings = read_json(self.model.folder / "config.json")
        if settings.get("model_type") not in ("detr", "yolos"):
            raise self.unsuitable()
        depths = RESNET_DEPTHS.get(settings.get("backbone"))
        if not depths or settings.get("backbone_config") or settings.get("dilation"):
            return {}
        backbone = transformers.ResNetConfig(depths=depths, out_features=["stage4"])
        settings |= {"backbone": None, "use_timm_backbone": False, "backbone_config": backbone}
        return {"config": transformers.DetrConfig(**settings), "key_mapping": TIMM_NAMES}

    @property
    def sampling(self) -> Sampling:
        size = read_preprocessor(self.model)["size"]
        edges = (size["shortest_edge"], size["longest_edge"]) if isinstance(size, dict) else (size, size * 5 // 3)
        return Sampling(Uncropped(*edges), step_s=1, batch_size=8 if self.device.type == "cuda" else 1)

    @torch.inference_mode()
    def look(self, pictures: np.ndarray) -> list[dict[str, float]]:
        with self.autocast():
            logits = self.module(pixel_values=self.pixels(pictures)).logits.float()
        best = logits.softmax(2)[..., :-1].amax(1)  # the last class is "no object"
        names = self.module.config.id2label
        return [{names[n]: value for n, value in enumerate(row) if names[n] != "N/A"} for row in best.tolist()]

    def save(self, seen: list[dict[str, float]], target: Path) -> None:
        self.write(target, objects={name: max(frame[name] for frame in seen) for name in seen[0]})


class Captioner(_PictureNetwork):
    """Captions slots of 10 s that overlap by half. Each picture is encoded once for both of its slots."""

    auto_class = "AutoModelForImageTextToText"
    purpose = "a SmolVLM model, such as HuggingFaceTB/SmolVLM2-256M-Video-Instruct"

    @property
    def sampling(self) -> Sampling:
        if self.module.config.model_type != "smolvlm":
            raise self.unsuitable()
        edge = self.module.config.vision_config.image_size
        return Sampling(Geometry(edge, edge), CAPTION_STEP_S, batch_size=8 if self.device.type == "cuda" else 1)

    @torch.inference_mode()
    def look(self, pictures: np.ndarray) -> list[torch.Tensor]:
        with self.autocast():
            return list(self.module.model.get_image_features(self.pixels(pictures)[:, None]).pooler_output)

    def save(self, seen: list[torch.Tensor], target: Path) -> None:
        size = min(len(seen), PICTURES_A_SLOT)
        shown = torch.stack(seen).unfold(0, size, 1).movedim(-1, 1)
        texts = [text for batch in shown.split(SLOTS_AT_ONCE) for text in self._captions(batch)]
        slots = [[n * CAPTION_STEP_S, (n + size) * CAPTION_STEP_S, text] for n, text in enumerate(texts)]
        self.write(target, captions=slots)

    @torch.inference_mode()
    def _captions(self, shown: torch.Tensor) -> list[str]:
        """Of slots × pictures × tokens × width. Writing a word reads all the weights, once for the whole batch."""
        # The prompt is spelt out, since the model's own processor needs torchvision.
        edge = "<fake_token_around_image>"
        frames = "".join(f"{edge}<global-img>{'<image>' * len(picture)}{edge}" for picture in shown[0])
        prompt = f"<|im_start|>User:{frames}Describe this video in one short sentence.<end_of_utterance>\nAssistant:"
        tokens = self.tokenizer([prompt] * len(shown), return_tensors="pt").to(self.device)
        embedded = self.module.get_input_embeddings()(tokens["input_ids"])
        embedded[tokens["input_ids"] == self.module.config.image_token_id] = shown.flatten(0, 2).float()
        with self.autocast():
            written = self.module.generate(
                inputs_embeds=embedded,
                attention_mask=tokens["attention_mask"],
                max_new_tokens=CAPTION_TOKENS,
                do_sample=False,
            )
        texts = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        return [re.split(r"(?<=[.!?])\s", text.strip())[0] for text in texts]


class FeatureViewer:
    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.encoder = open_encoder(model, precision)
        self.sampling = Sampling(self.encoder.geometry, 1, self.encoder.streams * self.encoder.batch_size)

    def look(self, pictures: np.ndarray) -> list[np.ndarray]:
        return list(self.encoder.embed(pictures))

    def save(self, seen: list[np.ndarray], target: Path) -> None:
        with features_writer(target, self.encoder.precision) as append:
            append(np.stack(seen))


def open_viewer(kind: Kind, model: Model, precision: str) -> Viewer:
    if kind == "features":
        return FeatureViewer(model, precision)
    return Detector(model, precision) if kind == "objects" else Captioner(model, precision)
