"""Finds the encoder for a model."""

from vidcause.media.encoders.base import Encoder
from vidcause.models import Model


def open_encoder(model: Model, precision: str = "auto") -> Encoder:
    """The first family that the model fits. No weights are read until they are needed."""
    from vidcause.media.encoders.clip import Clip
    from vidcause.media.encoders.image_only import ImageOnly
    from vidcause.media.encoders.siglip import Siglip
    from vidcause.media.encoders.xclip import XClip

    return next(family for family in (Siglip, XClip, Clip, ImageOnly) if family.fits(model))(model, precision)
