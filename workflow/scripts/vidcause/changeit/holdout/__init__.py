"""The one place that decides which videos train nothing: the annotated ones, under whatever name they come.

This file knows them by address, id and content, before anything is decoded. `reuploads` knows them by their pictures.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from vidcause.changeit.labels import labelled_ids, plain_id
from vidcause.changeit.listing import feature_files
from vidcause.corpus.ids import ID, file_id
from vidcause.corpus.sources import local_paths, video_files
from vidcause.corpus.video import Video
from vidcause.store.fingerprints import fingerprint

ANNOTATED = "annotated"
# Eleven letters may be a YouTube id, or a name such as video_00001 that each folder gives to a video of its own.
PLAIN_NAME = re.compile(r"[A-Za-z]?[a-z\d_-]+|[A-Z\d_-]+")


class AnnotatedSources(NamedTuple):
    """A row of the sheet, as far as it says which videos are annotated."""

    category: str
    annotations: Path
    sources: tuple[str, ...]
    features: Path | None = None


class AnnotatedVideos:
    """The annotated videos of every category, by id and, where they are at hand, by content."""

    def __init__(self, rows: Iterable[AnnotatedSources]) -> None:
        self.ids: dict[str, set[str]] = {}
        self.names: dict[str, str] = {}  # by id: category and id, for messages
        self.keys: dict[str, str] = {}  # the same by content
        self.addressed: set[str] = set()  # the ids that are not just the names of files
        listed, own = cache(_local_files), cache(feature_files)  # categories often share one folder
        for category, annotations, sources, features in rows:
            # What is missing stops its own category, and no other.
            ids = self.ids[category] = labelled_ids(annotations, category) if annotations.exists() else set()
            folders = [listed(path) for path in local_paths(sources) if ids and path.exists()]
            folders += [own(features)] if ids and features and features.is_dir() else []
            for name in sorted(ids):
                files = [folder[name] for folder in folders if name in folder]
                self.names.setdefault(name, f"{category}/{name}")
                for file in files:
                    self.keys.setdefault(fingerprint(file), f"{category}/{name}")
                if not files or any(file_id(file)[1] for file in files):
                    self.addressed.add(name)

    def held_out(self, category: str, videos: Sequence[Video]) -> dict[str, str]:
        """Why each of a category's videos is held out, by id: ANNOTATED, or which annotated video it is."""
        own = self.ids.get(category, set())
        own_keys = {video.key: f"{category}/{video.video_id}" for video in videos if plain_id(video.video_id) in own}
        found = {}
        for video in videos:
            name = plain_id(video.video_id)
            if name in own:
                found[video.video_id] = ANNOTATED
            elif same := own_keys.get(video.key) or self.keys.get(video.key):
                found[video.video_id] = f"the same file as {same}"
            elif name in self.names and self._is_global(video):
                found[video.video_id] = f"the video {self.names[name]}"
        return found

    def _is_global(self, video: Video) -> bool:
        """Whether its id means the same video in every category."""
        name = video.video_id
        return bool(
            video.url or (re.fullmatch(ID, name) and (name in self.addressed or not PLAIN_NAME.fullmatch(name)))
        )


def _local_files(path: Path) -> dict[str, Path]:
    return {plain_id(file.name): file for file in video_files(path)}
