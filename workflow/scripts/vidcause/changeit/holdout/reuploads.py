"""Finds the copies of annotated videos. Their features name the suspects, and their pictures settle it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from vidcause import trace
from vidcause.changeit.holdout.copies import PICTURES_A_SECOND, SAME_PICTURES, Match, align, changes, picture_likeness
from vidcause.errors import BadVideo
from vidcause.files import digest, read_record, write_json
from vidcause.media.video.display import Pictures
from vidcause.media.video.frames import read_frames
from vidcause.media.video.isolate import call_each, workers_for
from vidcause.media.video.timeline import read_timeline
from vidcause.store.fingerprints import confirm
from vidcause.store.stages import Store
from vidcause.tables.features import read_features

SUSPECTS = 3  # annotated videos that each other video's pictures are compared with
WINDOW_S = 30
SIDE = 8  # pixels


class Recording(NamedTuple):
    name: str
    key: str
    path: str | None
    changes: np.ndarray


class Excerpt(NamedTuple):
    key: str
    path: str | None
    start_s: int
    stop_s: int


def find_reuploads(videos: pd.DataFrame, held_out: Collection[str]) -> dict[str, str]:
    """Why each other row of videos.parquet is held out too, by id."""
    kept = videos[videos.status == "kept"]
    is_held = kept.video_id.isin(list(held_out))
    originals = list(_recordings(kept[is_held].drop_duplicates("key"))) if not is_held.all() else []
    found = _find_copies((video, originals) for video in _recordings(kept[~is_held])) if originals else {}
    return {name: f"a copy of {original}" for name, original in found.items()}


def group_copies(videos: pd.DataFrame) -> dict[str, str]:
    """For each of these rows, by id, a key that it shares with its copies."""
    recordings = list(_recordings(videos))
    found = _find_copies((video, recordings[:place]) for place, video in enumerate(recordings))
    groups: dict[str, str] = {}
    for video in recordings:
        groups[video.name] = groups[found[video.name]] if video.name in found else video.key
    return groups


def _recordings(videos: pd.DataFrame) -> Iterator[Recording]:
    for row in videos.itertuples():
        path = row.path if isinstance(row.path, str) else None
        yield Recording(row.video_id, row.key, path, changes(read_features(Path(row.features))))


def _find_copies(cases: Iterable[tuple[Recording, Sequence[Recording]]]) -> dict[str, str]:
    """For each video that is a copy of one of those beside it: that one's name."""
    found, suspects = {}, {}
    for video, originals in cases:
        matches = [(align(original.changes, video.changes), original) for original in originals]
        for match, original in sorted(matches, key=lambda each: -each[0].strength)[:SUSPECTS]:
            if match.is_certain:
                found[video.name] = original.name
                break
            if match.is_suspect:
                suspects[video.name, original.name] = _excerpts(original, video, match)
    likeness = _likeness(suspects.values())
    for (name, original_name), pair in suspects.items():
        if likeness.get(pair, 0) > SAME_PICTURES:
            found.setdefault(name, original_name)
    return found


def _excerpts(first: Recording, second: Recording, match: Match) -> tuple[Excerpt, ...]:
    """Short videos whole, since their features may give a wrong offset. Of long ones, the middle of the overlap."""
    if max(len(first.changes), len(second.changes)) < WINDOW_S:
        return tuple(Excerpt(video.key, video.path, 0, 2 * WINDOW_S) for video in (first, second))
    start_s = max(0, -match.offset) + max(0, match.rows - WINDOW_S) // 2
    stop_s = start_s + min(WINDOW_S, match.rows + 2)
    around = Excerpt(first.key, first.path, max(0, start_s + match.offset - 2), stop_s + match.offset + 2)
    return around, Excerpt(second.key, second.path, start_s, stop_s)


def _likeness(pairs: Iterable[tuple[Excerpt, ...]]) -> dict[tuple[Excerpt, ...], float]:
    """It is stored, so that the answer outlives a download. A pair whose file is gone by now gets none."""
    store = Store("copies")
    files = {pair: store.path(digest([each._replace(path=None) for each in pair])) for pair in pairs}
    lacking = [pair for pair, file in files.items() if not read_record(file)]
    at_hand = [pair for pair in lacking if all(each.path and Path(each.path).exists() for each in pair)]
    trace.relies_on(each.path for pair in set(lacking) - set(at_hand) for each in pair if each.path)
    for pair, value in call_each(_compare, at_hand, workers_for(len(at_hand))):
        for each in pair:
            confirm(str(each.path), each.key)
        write_json(files[pair], {"likeness": 0 if isinstance(value, BadVideo) else value})
    return {pair: record["likeness"] for pair, file in files.items() if (record := read_record(file))}


def _compare(pair: tuple[Excerpt, ...]) -> float:
    return picture_likeness(*map(thumbnails, pair))


@lru_cache(maxsize=256)
def thumbnails(excerpt: Excerpt) -> np.ndarray:
    path = Path(str(excerpt.path))
    timeline, convert = read_timeline(path), Pictures()
    moments = np.arange(excerpt.start_s, min(excerpt.stop_s, timeline.duration_s), 1 / PICTURES_A_SECOND)
    positions, repeats = np.unique(timeline.on_screen(moments), return_counts=True)
    pictures = [convert(frame, (4 * SIDE, 4 * SIDE)) for frame in read_frames(path, timeline, positions)]
    grey = np.reshape(pictures, (-1, SIDE, 4, SIDE, 4, 3)).mean((2, 4, 5), np.float32)
    return grey.reshape(-1, SIDE * SIDE).repeat(repeats, axis=0)
