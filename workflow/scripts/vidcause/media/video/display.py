"""A decoded frame as a player shows it: cropped, upright, with square pixels and in an ordinary screen's colours."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from av.video import VideoFrame, VideoStream
from av.video.reformatter import VideoReformatter

from vidcause.media.video.colour import needs_mapping, to_standard

NEARLY_SQUARE = 0.01  # scaling to an even size leaves pixel shapes such as 1792:1791
MAX_STRETCH = 4  # beyond it the tag is wrong, and obeying it could fill the memory


class Orientation(NamedTuple):
    """What to do to the stored picture, in this order."""

    transpose: bool
    mirror: bool  # left and right
    flip: bool  # top and bottom


class Frame(NamedTuple):
    decoded: VideoFrame
    pixel_shape: float  # a pixel's width over its height
    matrix: tuple[float, float, float, float] | None  # a, b, c and d of the file's display matrix
    margins: tuple[int, ...]  # the pixels that the file hides at the top, bottom, left and right

    @property
    def orientation(self) -> Orientation:
        if self.matrix:
            a, b, c, d = self.matrix
        else:  # the codec may give an angle of its own
            angle = math.radians(self.decoded.rotation)
            a, b, c, d = math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle)
        # The matrix sends the point x, y to ax + cy, bx + dy.
        return Orientation(False, a < 0, d < 0) if abs(a) >= abs(b) else Orientation(True, c < 0, b < 0)


def display_of(stream: VideoStream) -> Callable[[VideoFrame], Frame]:
    """Gives each of a stream's frames what the file says about showing it. Call it before decoding."""
    codec, side_data = stream.codec_context, stream.codec_context.coded_side_data
    entries = np.frombuffer(side_data.get("display_matrix", b""), np.int32).tolist()
    matrix = (entries[0], entries[1], entries[3], entries[4]) if entries else None
    margins = tuple(np.frombuffer(side_data.get("frame_cropping", bytes(16)), "<u4").tolist())
    # The container's pixel shape overrules the codec's, which a broadcast changes between programmes.
    overruled = stream.sample_aspect_ratio if stream.sample_aspect_ratio != codec.sample_aspect_ratio else None

    def shown(frame: VideoFrame) -> Frame:
        shape = float(overruled or codec.sample_aspect_ratio or 1)
        is_plain = abs(shape - 1) < NEARLY_SQUARE or not 1 / MAX_STRETCH <= shape <= MAX_STRETCH
        fits = sum(margins[:2]) < frame.height and sum(margins[2:]) < frame.width
        return Frame(frame, 1.0 if is_plain else shape, matrix, margins if fits else (0, 0, 0, 0))

    return shown


def upright_size(frame: Frame) -> tuple[int, int]:
    top, bottom, left, right = frame.margins
    width = max(1, round((frame.decoded.width - left - right) * frame.pixel_shape))
    height = frame.decoded.height - top - bottom
    return (height, width) if frame.orientation.transpose else (width, height)


class Pictures:
    """Turns frames into upright RGB arrays, scaling and converting colour in one step."""

    def __init__(self) -> None:
        self.reformatter = VideoReformatter()  # setting one up costs more than using it

    def __call__(self, frame: Frame, size: tuple[int, int] | None = None) -> np.ndarray:
        """`size` is the upright width and height."""
        decoded, (transpose, mirror, flip) = frame.decoded, frame.orientation
        width, height = (size or upright_size(frame))[:: -1 if transpose else 1]
        # The margins are scaled with the picture, and cut off afterwards.
        top, bottom, left, right = frame.margins
        down, across = height / (decoded.height - top - bottom), width / (decoded.width - left - right)
        top, bottom, left, right = round(top * down), round(bottom * down), round(left * across), round(right * across)
        pixels = "rgb48le" if (mapped := needs_mapping(decoded)) else "rgb24"
        scaled = self.reformatter.reformat(
            decoded, left + width + right, top + height + bottom, pixels, interpolation="BICUBIC", threads=1
        )
        picture = scaled.to_ndarray()[top : top + height, left : left + width]
        picture = to_standard(picture, decoded.color_trc, decoded.color_primaries) if mapped else picture
        picture = picture.swapaxes(0, 1) if transpose else picture
        return np.ascontiguousarray(picture[:: -1 if flip else 1, :: -1 if mirror else 1])
