"""What every encoder is, built in or a user's own."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from vidcause.errors import UserError
from vidcause.media.geometry import Geometry

Tag = TypeVar("Tag")


class Encoder:
    """Turns pictures, and perhaps phrases, into vectors of one space.

    A subclass writes `embed_pictures`, and `embed_texts` if it reads text. One that a config names as
    `my_module:MyEncoder` is made without arguments.
    """

    geometry = Geometry(224, 224)
    batch_size = 8  # a multiple of `window`
    window = 1  # how many seconds it reads together
    streams = 1  # how many threads may be in `embed_pictures` at once
    device = "cpu"  # with any other, more cores decode
    precision = "float32"  # noted beside the features

    def embed_pictures(self, pictures: np.ndarray) -> np.ndarray:
        """A row for each of N × height × width × 3 RGB bytes: up to `batch_size` seconds of one video, in order."""
        raise UserError(f"{type(self).__name__} needs a method embed_pictures(self, pictures).")

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each phrase, whose cosine to a picture's row says how well the two match."""
        raise NotImplementedError

    @property
    def reads_text(self) -> bool:
        return type(self).embed_texts is not Encoder.embed_texts

    def prepare(self) -> None:
        """Load what `embed_pictures` needs. That may go on in the background, so an early call saves time."""

    def embed_each(self, batches: Iterable[tuple[Tag, np.ndarray]]) -> Iterator[tuple[Tag, np.ndarray]]:
        """Batches of pictures become float32 rows, in order. An empty one stays as it is.

        It reads ahead, so that no core or device waits for a decoder or for the end of a video.
        """
        running: deque[tuple[Tag, Future[np.ndarray]]] = deque()
        previous = None
        self.prepare()  # once, before the threads start
        with ThreadPoolExecutor(self.streams) as pool:
            for tag, pictures in batches:
                if previous is None or not np.array_equal(pictures, previous):  # slides and titles stand still
                    previous, embedding = pictures, pool.submit(self._embed_batch, pictures)
                running.append((tag, embedding))
                while running and (len(running) > 2 * self.streams or running[0][1].done()):
                    tag, rows = running.popleft()
                    yield tag, rows.result()
            yield from ((tag, rows.result()) for tag, rows in running)

    def embed(self, pictures: np.ndarray) -> np.ndarray:
        """A row for each of any number of a video's seconds, in order."""
        batches = np.split(pictures, range(self.batch_size, len(pictures), self.batch_size))
        return np.concatenate([rows for _, rows in self.embed_each(enumerate(batches))])

    def embed_stills(self, pictures: np.ndarray) -> np.ndarray:
        """As `embed`, for unrelated pictures: an encoder with a window sees each as a clip that stands still."""
        return self.embed(pictures.repeat(self.window, axis=0))[:: self.window]

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        """The rows of `embed_texts`, checked."""
        return self._checked(self.embed_texts(phrases), len(phrases), "embed_texts")

    def _embed_batch(self, pictures: np.ndarray) -> np.ndarray:
        if not len(pictures):
            return pictures
        return self._checked(self.embed_pictures(pictures), len(pictures), "embed_pictures")

    def _checked(self, rows: np.ndarray, count: int, method: str) -> np.ndarray:
        rows, name = np.asarray(rows, np.float32), f"{type(self).__name__}.{method}"
        if rows.ndim != 2 or len(rows) != count:
            raise UserError(f"{name} must give one row for each of its {count} inputs, not the shape {rows.shape}.")
        if not np.isfinite(rows).all():
            raise UserError(f"{name} gave values that are not finite.")
        return rows
