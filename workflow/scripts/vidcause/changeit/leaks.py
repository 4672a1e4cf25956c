"""Finds the annotated videos that an exemplar was taken from. Their scores would flatter every method that saw it."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from vidcause.changeit.guides import exemplar_files, read_image
from vidcause.changeit.methods.base import Guides
from vidcause.changeit.similarity import unit
from vidcause.errors import BadVideo
from vidcause.files import digest, read_record, write_json
from vidcause.media.video.display import Pictures
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import read_timeline
from vidcause.store.fingerprints import confirm, fingerprint
from vidcause.store.stages import Store
from vidcause.tables.features import read_features

VIDEOS, SECONDS = 4, 3  # the likest by their features, whose pixels are then compared
SIZE = 32
# A frame that is shrunk to a third and saved as a poor JPEG differs from itself by 0.1, other takes by 0.25 or more.
SAME = 0.13
# Before a fixed camera all takes are that alike, and a picture gives away none of them.
STANDS_OUT = 1.5


def exemplar_sources(folder: Path, guides: Guides, videos: pd.DataFrame, annotated: Collection[str]) -> dict[str, str]:
    """Why, by video id. `videos` are the kept rows of videos.parquet."""
    files = [file for state in ("initial", "end") for file in exemplar_files(folder, state)]
    embedded = unit(np.vstack([guides["exemplar_initial"], guides["exemplar_end"]]))
    # A copy of an annotated video is no other take.
    rows = list(videos[videos.video_id.isin(annotated) | ~videos.held_out].drop_duplicates("key").itertuples())
    cosines = [unit(read_features(Path(row.features))) @ embedded.T for row in rows]
    found = {}
    for column, file in enumerate(files):
        likest = np.argsort([-video[:, column].max() for video in cosines], kind="stable")[:VIDEOS]
        looks = [(rows[n], np.argsort(-cosines[n][:, column], kind="stable")[:SECONDS].tolist()) for n in likest]
        if all(_nearest(file, *look)[0] > SAME for look in looks if look[0].video_id in annotated):
            continue
        ranked = sorted((*_nearest(file, row, seconds), row.video_id, row.key) for row, seconds in looks)
        (distance, time, video_id, key), *others = ranked
        if video_id in annotated and all(other[0] > STANDS_OUT * distance for other in others):
            for name in videos.video_id[videos.video_id.isin(annotated) & (videos.key == key)]:
                found[name] = f"the exemplar {file} is its frame at {time:.0f} s"
    return found


def difference(one: np.ndarray, other: np.ndarray) -> float:
    """Of two small pictures, as a share of their contrast. Brightness, in which players differ, counts less."""
    gap = one.astype(np.float32) - other
    contrast = one.std((0, 1)).mean() + 5
    return float(np.sqrt(np.mean((gap - 0.8 * gap.mean((0, 1))) ** 2)) / contrast)


def _nearest(exemplar: Path, video: Any, seconds: list[int]) -> tuple[float, float]:
    """The difference and time of the likest frame around these seconds. It is stored, so it outlasts the video."""
    record = Store("exemplar_frames").path(f"{video.key}.{digest(fingerprint(exemplar), seconds)}")
    if known := read_record(record):
        return known["difference"], known["time_s"]
    if not (isinstance(video.path, str) and (path := Path(video.path)).exists()):
        return np.inf, 0
    picture, convert = _small(read_image(exemplar)), Pictures()
    try:
        timeline = read_timeline(path)
        near = np.flatnonzero((np.abs(timeline.times[:, None] - np.add(seconds, 0.5)) <= 1).any(1))
        near = np.union1d(near, timeline.on_screen(np.add(seconds, 0.5)))
        gaps = [
            difference(picture, _small(convert(frame, (8 * SIZE,) * 2))) for frame in read_frames(path, timeline, near)
        ]
    except BadVideo:
        return np.inf, 0
    confirm(path, video.key)
    best = min(gaps), float(timeline.times[near[np.argmin(gaps)]])
    write_json(record, {"difference": best[0], "time_s": best[1]})
    return best


def _small(picture: np.ndarray) -> np.ndarray:
    return np.asarray(Image.fromarray(picture).resize((SIZE, SIZE), Image.Resampling.BOX))
