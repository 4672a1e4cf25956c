"""Finds the encoder for a model."""

from vidcause.media.encoders.base import Encoder
from vidcause.models import Model, is_class
from vidcause.plugins import load_class


def open_encoder(model: Model, precision: str = "auto") -> Encoder:
    """A user's class, or the first family that the model fits, which reads no weights until they are needed."""
    if is_class(model.name):
        return load_class(model.name, Encoder)()
    from vidcause.media.encoders.clip import ClipEncoder
    from vidcause.media.encoders.image_only import ImageOnly
    from vidcause.media.encoders.siglip import Siglip
    from vidcause.media.encoders.xclip import XClip

    return next(family for family in (Siglip, XClip, ClipEncoder, ImageOnly) if family.fits(model))(model, precision)
