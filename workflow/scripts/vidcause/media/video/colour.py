"""Tone mapping: HDR and wide-gamut pictures in the colours of an ordinary screen (BT.709).

FFmpeg's own mapping takes seconds to set up in each process, and leaves saturated colours pale.
"""

from functools import cache

import cv2
import numpy as np
from av.video import VideoFrame
from av.video.reformatter import ColorPrimaries, ColorTrc

PQ, HLG = int(ColorTrc.SMPTE2084), int(ColorTrc.ARIB_STD_B67)
GAMMA = 2.4  # BT.1886
WHITE_NITS, PEAK_NITS = 203, 1000  # BT.2408's white paper, and the peak that phones and most films are graded for
KNEE = 0.6  # of white. Darker light is kept as it is, and all above is pressed into what is left
# From linear light in these primaries to linear light in BT.709's.
GAMUTS = {
    int(ColorPrimaries.BT2020): [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    int(ColorPrimaries.SMPTE432): [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],  # P3
}


def needs_mapping(frame: VideoFrame) -> bool:
    return frame.color_trc in (PQ, HLG) or frame.color_primaries in GAMUTS


def to_standard(picture: np.ndarray, transfer: int, primaries: int) -> np.ndarray:
    """From 16-bit RGB to 8-bit."""
    if primaries == ColorPrimaries.UNSPECIFIED:  # so it is HDR, which is BT.2020 unless it says otherwise
        primaries = ColorPrimaries.BT2020
    light = _light(transfer).take(picture)
    if primaries in GAMUTS:
        light = np.maximum(0, cv2.transform(light, np.array(GAMUTS[primaries], np.float32)))
    if transfer in (PQ, HLG):  # the three channels are dimmed alike, which keeps the hue
        brightest = np.maximum(np.maximum(light[..., 0], light[..., 1]), np.maximum(light[..., 2], KNEE))
        excess = (brightest - KNEE) / (1 - KNEE)
        light *= ((KNEE + (1 - KNEE) * excess / (1 + excess)) / brightest)[..., None]
    return cv2.convertScaleAbs(light ** np.float32(1 / GAMMA), alpha=255)


@cache
def _light(transfer: int) -> np.ndarray:
    """The light of each 16-bit value, where 1 is white. The curves are those of BT.2100."""
    signal = np.linspace(0, 1, 2**16)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    elif transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = PEAK_NITS * scene**1.2  # on each channel, as zimg does it
    else:
        nits = WHITE_NITS * signal**GAMMA
    return (nits / WHITE_NITS).astype(np.float32)
