"""Encodes videos at 1 fps into the store."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from vidcause.cores import job_cores
from vidcause.corpus.video import Video
from vidcause.errors import BadVideo
from vidcause.media.encoders.base import Encoder
from vidcause.media.encoders.families import open_encoder
from vidcause.media.video.isolate import Finished, stream_each
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.models import Model
from vidcause.progress import Progress, log
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store
from vidcause.tables.features import copy_path, features_writer
from vidcause.tables.parquet import is_whole


class Features:
    """The features of one model. It is loaded only if a video needs it."""

    def __init__(self, model: Model, precision: str = "auto", copies: int = 0) -> None:
        self.model, self.precision, self.copies = model, precision, copies
        self.store = Store("features", **model.recipe, precision=precision)
        self._whole: set[Path] = set()

    @cached_property
    def encoder(self) -> Encoder:
        return open_encoder(self.model, self.precision)

    def paths(self, video: Video) -> list[Path]:
        """The plain file, then each augmented copy."""
        return [copy_path(self.store.path(video.key, ".parquet"), copy) for copy in range(self.copies + 1)]

    def missing(self, video: Video) -> tuple[int, ...]:
        paths = self.paths(video)
        self._whole.update(path for path in paths if path not in self._whole and is_whole(path))
        return tuple(copy for copy, path in enumerate(paths) if path not in self._whole)

    def is_squeezed(self, file: Path) -> bool:
        """Whether this file of the store is made of whole pictures, pressed to the model's size."""
        is_plain = file.parent == self.store.folder and ".copy" not in file.name
        return is_plain and self.encoder.geometry.shortest_edge is None

    def encode(self, videos: list[Video]) -> Iterator[tuple[str, str]]:
        """Compute what the store lacks of these videos, which have paths. Yields each bad video's key and reason."""
        wanted = list({video.key: video for video in videos if self.missing(video)}.values())
        if not wanted:
            return
        encoder = self.encoder
        log.info("Encoding %d videos with %s (%s, %s)", len(wanted), self.model.name, encoder.device, encoder.precision)
        seconds = sum((video.duration_s or 0) * len(self.missing(video)) for video in wanted)
        progress = Progress("Encoding", seconds, "frame")
        # A video that another job is encoding is left to the end. Waiting for it now, locks in hand, could deadlock.
        contested: list[Video] = []
        yield from self._encode(wanted, progress, contested)
        for video in contested:
            yield from self._encode([video], progress, None)

    def _encode(
        self, videos: list[Video], progress: Progress, contested: list[Video] | None
    ) -> Iterator[tuple[str, str]]:
        encoder = self.encoder
        open_videos: dict[str, tuple[ExitStack, dict[int, Callable[[np.ndarray], None]]]] = {}

        def requests() -> Iterator[Request]:
            for video in videos:
                with ExitStack() as stack:
                    try:
                        lock = self.store.folder / "locks" / video.key
                        stack.enter_context(FileLock(lock, blocking=contested is None))
                    except Timeout:
                        assert contested is not None
                        contested.append(video)
                        continue
                    if not (copies := self.missing(video)):
                        continue
                    paths = self.paths(video)
                    writers = {n: stack.enter_context(features_writer(paths[n], encoder.precision)) for n in copies}
                    open_videos[video.key] = (stack.pop_all(), writers)
                yield Request(Path(str(video.path)), video.key, copies, encoder.geometry, encoder.batch_size)

        def batches() -> Iterator[tuple[tuple[Request, int | Finished], np.ndarray]]:
            # A GPU takes all that the other cores can decode; four cores encode about as fast as one decodes 1080p.
            workers = max(1, job_cores() - 1) if encoder.device != "cpu" else -(-job_cores() // 4)
            for request, sent in stream_each(sample_seconds, requests(), workers):
                yield ((request, sent), np.empty(0)) if isinstance(sent, Finished) else ((request, sent[0]), sent[1])

        try:
            # Batches never mix videos, so a video's features do not depend on what else was in its shard.
            for (request, message), rows in encoder.embed_each(batches()):
                if not isinstance(message, Finished):
                    open_videos[request.key][1][message](rows)
                    progress.advance(len(rows))
                    continue
                confirm(request.path, request.key)
                if message.problem:
                    _abandon(open_videos.pop(request.key)[0])
                    yield request.key, message.problem
                else:
                    open_videos.pop(request.key)[0].close()
        finally:
            for stack, _ in open_videos.values():
                _abandon(stack)


def _abandon(files: ExitStack) -> None:
    """Close half-written files without publishing them."""
    with suppress(BadVideo), files:
        raise BadVideo
