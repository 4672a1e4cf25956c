"""Embeds what the user says a category looks like: its descriptions and exemplar images."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vidcause import trace
from vidcause.changeit.methods.base import Guides
from vidcause.changeit.options import GuideOptions
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.media.encoders.families import open_encoder
from vidcause.models import Model

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
)
# What fills web videos when the object is not on screen. It is the same for every category.
BACKGROUND = (
    "a person talking to the camera",
    "a title screen with text",
    "a logo on a plain background",
    "a black screen",
    "the inside of a room",
    "a kitchen",
    "an outdoor scene",
    "a person doing something",
    "a close-up of hands",
    "objects on a table",
    "a frame from a video",
    "a blurry picture",
)


def embed_guides(models: list[Model], options: GuideOptions) -> Guides:
    """`models` is the image encoder, then the video encoder if there is one."""
    if not (options.descriptions or options.exemplars):
        return {}
    encoders = [open_encoder(model, options.precision) for model in models]
    if options.required and not (options.exemplars or encoders[0].reads_text):
        raise UserError(
            f"{models[0].name} reads no text, so each category needs `exemplars` or `examples`. Or use SigLIP or CLIP."
        )
    guides = {}
    if options.exemplars:
        for state in ("initial", "end"):
            pictures = [encoders[0].geometry.fit(read_image(file)) for file in exemplar_files(options.exemplars, state)]
            guides[f"exemplar_{state}"] = encoders[0].embed_stills(np.stack(pictures))
    for prefix, encoder in zip(("", "video_"), encoders, strict=False):
        if options.descriptions and encoder.reads_text:
            groups = options.descriptions | {"background": BACKGROUND}
            rows = encoder.embed_phrases([text for texts in groups.values() for text in texts])
            ends = np.cumsum([len(texts) for texts in groups.values()])
            guides |= {prefix + name: part for name, part in zip(groups, np.split(rows, ends[:-1]), strict=True)}
    return guides


def exemplar_files(folder: Path, state: str) -> list[Path]:
    files = [file for file in walk(folder, IMAGE_SUFFIXES) if file.relative_to(folder).parts[0].lower() == state]
    if not files:
        raise UserError(f"{folder / state} holds no images. Exemplars need both `initial/` and `end/`.")
    return files


def read_image(path: Path) -> np.ndarray:
    trace.reads(path)
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (UnidentifiedImageError, Image.DecompressionBombError, OSError) as error:
        raise UserError(f"Cannot read the picture {path} ({error}). Save it as JPEG or PNG.") from None
    # A cut-out's transparent pixels hold arbitrary colours.
    return np.asarray(Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB"))
