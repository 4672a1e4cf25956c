"""Searches stored features for a phrase or a picture. The store is that of the working directory."""

import heapq
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from vidcause.changeit.guides import read_image
from vidcause.changeit.moments import peaks
from vidcause.changeit.similarity import unit
from vidcause.cores import job_cores
from vidcause.corpus.features import Features
from vidcause.corpus.misread import PICTURES, at_hand
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import atomic, digest, read_record, write_json
from vidcause.models import Model
from vidcause.paths import RESULTS, STORE
from vidcause.store.fingerprints import fingerprint, is_fingerprint
from vidcause.store.stages import Store
from vidcause.tables.features import read_features
from vidcause.tables.sheets import split_phrases
from vidcause.trace import stamp

SEARCHED = STORE / "searched"  # the names of videos that a search has encoded, which no category may list


@dataclass(frozen=True)
class Hit:
    video_id: str
    time_s: int  # the best second, which covers time_s to time_s + 1
    start_s: int
    stop_s: int  # the first second after the moment
    score: float  # the cosine of that second to what was asked for
    path: str | None  # None if the file is gone
    url: str | None
    key: str  # as in videos.parquet


class Search:
    """One encoder's features. Keep it for many searches, and the encoder is loaded once."""

    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.features = Features(model, precision)
        self.index = Store("search", features=self.features.store.folder.name)

    def __call__(self, query: str | Path, top: int, videos: Iterable[Video] | None = None) -> list[Hit]:
        """The best moments of those videos that are encoded, or of all that are. A Path is a picture."""
        videos = list(known_videos() if videos is None else videos)
        PICTURES.check(at_hand(videos), self.features.is_squeezed, isolated=False)
        return self.rank(self.embed(query), top, videos)

    def embed(self, query: str | Path) -> np.ndarray:
        """As in the sheet, `|` joins several phrases."""
        encoder = self.features.encoder
        if isinstance(query, Path):
            return unit(encoder.embed_stills(encoder.geometry.fit(read_image(query))[None])[0])
        if not (phrases := split_phrases(" ".join(query.split()))):
            raise UserError("Say what to look for, such as 'pouring water'.")
        if not encoder.reads_text:
            raise UserError(f"{self.features.model.name} reads no text. Search by a picture, or use a SigLIP or CLIP.")
        return unit(unit(encoder.embed_phrases(phrases)).mean(0))

    def rank(self, wanted: np.ndarray, top: int, videos: list[Video]) -> list[Hit]:
        """A file that is there under several names counts once."""
        firsts = {video.key: video for video in reversed(videos)}
        distinct = list(filter(self.has, reversed(firsts.values())))
        with ThreadPoolExecutor(job_cores()) as pool:
            scores = pool.map(lambda video: np.einsum("tw,w", self._rows(video).astype(np.float32), wanted), distinct)
            each = list(map(_hits, distinct, scores))
        return list(map(_located, islice(heapq.merge(*each, key=lambda hit: -hit.score), top)))

    def has(self, video: Video) -> bool:
        return self.features.paths(video)[0].exists()

    def _rows(self, video: Video) -> np.ndarray:
        """A plain copy of the features at length 1, which is read sixty times as fast as their parquet."""
        features = self.features.paths(video)[0]
        copy = self.index.path(f"{video.key}.{digest(stamp(features))}", ".npy")
        with suppress(FileNotFoundError, ValueError, EOFError):  # not made yet, or cut short
            return np.asarray(np.load(copy))
        rows = unit(read_features(features)).astype(np.float16)
        with atomic(copy) as partial, partial.open("wb") as file:
            np.save(file, rows)
        return rows


def remember(video: Video) -> None:
    """So that a search of the whole project covers it."""
    if read_record(record := SEARCHED / f"{digest(video.path)}.json") != asdict(video):
        write_json(record, asdict(video))


def known_videos() -> list[Video]:
    """Those of the project's categories, then those that only a search has named. Files that are there come first."""
    columns, videos = ["video_id", "key", "path", "url"], []
    for table in sorted(RESULTS.glob("changeit/*/videos.parquet")):
        videos += [Video(**row) for row in pq.ParquetFile(table).read(columns).to_pylist()]
    videos += [Video(**record) for record in map(read_record, sorted(SEARCHED.glob("*.json"))) if record]
    return sorted(videos, key=lambda video: not (video.path and stamp(video.path)))


def _hits(video: Video, scores: np.ndarray) -> Iterator[Hit]:
    for second, start, stop in peaks(scores):
        yield Hit(video.video_id, second, start, stop, min(1, float(scores[second])), video.path, video.url, video.key)


def _located(hit: Hit) -> Hit:
    """Since it was encoded, the file may have gone, or another may have taken its name."""
    file = Path(hit.path or "")
    is_there = file.is_file() and (not is_fingerprint(hit.key) or fingerprint(file) == hit.key)
    return replace(hit, path=str(file.absolute()) if is_there else None)
