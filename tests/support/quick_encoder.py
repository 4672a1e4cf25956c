"""An encoder in NumPy alone, for tests of the workflow: `encoder: support.quick_encoder:QuickEncoder`."""

import zlib

import numpy as np

from vidcause import Encoder, Geometry

WIDTH = 32


class QuickEncoder(Encoder):
    """A fixed random projection of the pixels, so like pictures get like rows. Phrases mean nothing, but differ."""

    geometry = Geometry(16, 16)

    def embed_pictures(self, pictures):
        weights = np.random.default_rng(0).integers(-9, 10, (pictures[0].size, WIDTH))
        # Sums of integers are exact, whatever the batch. A grey picture must not give zeros.
        return (pictures.reshape(len(pictures), -1).astype(int) - 128) @ weights / 10_000 + 0.1

    def embed_texts(self, texts):
        return np.stack([np.random.default_rng(zlib.crc32(text.encode())).normal(size=WIDTH) for text in texts])
