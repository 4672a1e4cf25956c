"""Pretrained models that turn pictures, and for some models words, into vectors of one space."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch

from vidcause.cores import job_cores
from vidcause.device import fast_dtype, find_device
from vidcause.errors import UserError
from vidcause.media.encoders import int8, pretrained, siglip
from vidcause.media.geometry import read_geometry, read_preprocessor
from vidcause.models import Model

Tag = TypeVar("Tag")


class ImageEncoder:
    """SigLIP, CLIP, an image-only model such as DINOv2, or X-CLIP, which reads a window of frames together."""

    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.geometry = read_geometry(model)
        self.device = find_device()
        self.precision = choose_precision(model, precision)
        self.dtype = torch.bfloat16 if self.precision == "bfloat16" else torch.float32
        loader = siglip if siglip.is_siglip(model) else pretrained
        self.network = loader.image_tower(model, self.dtype, self.precision == "int8")
        self.window = pretrained.window(model)
        # Each core takes a small batch of its own, which stays in its cache and waits for no other core.
        # bfloat16's kernels rearrange the weights for every batch, so there all cores share a larger one.
        self.streams, size = job_cores(), 2
        if self.device.type == "cuda" or self.dtype == torch.bfloat16:
            self.streams, size = 1, 128 if self.device.type == "cuda" else 8
        self.batch_size = self.window * -(-size // self.window)
        settings = read_preprocessor(model)
        self.mean, self.std = (
            255 * torch.tensor(settings.get(name, 0.5), device=self.device).view(-1, 1, 1)
            for name in ("image_mean", "image_std")
        )

    def embed_each(self, batches: Iterable[tuple[Tag, np.ndarray]]) -> Iterator[tuple[Tag, np.ndarray]]:
        """Batches of N×H×W×3 bytes at `geometry` become float32 rows, in order. An empty one stays as it is.

        It reads ahead, so that no core or device waits for a decoder or for the end of a video.
        """
        running: deque[tuple[Tag, Future[np.ndarray]]] = deque()
        threads = job_cores() // self.streams
        with ThreadPoolExecutor(self.streams, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
            for tag, pictures in batches:
                running.append((tag, pool.submit(self._embed_batch, pictures)))
                while running and (len(running) > 2 * self.streams or running[0][1].done()):
                    tag, rows = running.popleft()
                    yield tag, rows.result()
            yield from ((tag, rows.result()) for tag, rows in running)

    def embed(self, pictures: np.ndarray) -> np.ndarray:
        """A row for each of any number of pictures. For X-CLIP they are a video's seconds, in order."""
        batches = np.split(pictures, range(self.batch_size, len(pictures), self.batch_size))
        return np.concatenate([rows for _, rows in self.embed_each(enumerate(batches))])

    def embed_stills(self, pictures: np.ndarray) -> np.ndarray:
        """As `embed`, for unrelated pictures: X-CLIP sees each as a clip that stands still."""
        return self.embed(pictures.repeat(self.window, axis=0))[:: self.window]

    @torch.inference_mode()
    def _embed_batch(self, pictures: np.ndarray) -> np.ndarray:
        if not len(pictures):
            return pictures
        pixels = (torch.from_numpy(pictures).to(self.device).permute(0, 3, 1, 2) - self.mean) / self.std
        return self.network(pixels.to(self.dtype)).float().cpu().numpy()


def choose_precision(model: Model, wanted: str) -> str:
    """`auto` takes int8 only for the models whose features were measured to bear it."""
    can_int8 = find_device().type == "cpu" and int8.is_supported()
    if wanted == "int8" and not can_int8:
        raise UserError("`precision: int8` needs an x86 processor with AVX2, and no GPU. Use `precision: auto`.")
    if wanted != "auto":
        return wanted
    if fast_dtype() == torch.bfloat16:
        return "bfloat16"
    return "int8" if can_int8 and siglip.is_base_size(model) else "float32"


@torch.inference_mode()
def embed_texts(model: Model, texts: Sequence[str]) -> np.ndarray:
    """Always in float32: a handful of phrases costs little, and their differences are small."""
    loader = siglip if siglip.is_siglip(model) else pretrained
    return loader.embed_texts(model, [text.lower() for text in texts]).cpu().numpy()
