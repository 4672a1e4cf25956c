"""Embeds a category's phrases and exemplars."""

from pathlib import Path

from safetensors.numpy import save

from vidcause.changeit.guides import embed_guides
from vidcause.changeit.options import GuideOptions
from vidcause.files import atomic
from vidcause.models import read_model


def main(models: list[Path], options: GuideOptions, guides: Path) -> None:
    embedded = embed_guides([read_model(path) for path in models], options)
    with atomic(guides) as partial:
        partial.write_bytes(save(embedded))
