"""Writes the occurrences as a FiftyOneTemporalDetectionDataset, which links to the videos where they are."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.occurrences import file_name, shown_phases, with_videos
from vidcause.changeit.sheet import STATES
from vidcause.files import digest, write_json
from vidcause.progress import log


def main(videos: list[Path], occurrences: list[Path], labels: Path) -> None:
    """Each list has a file for each category. A video is one sample, whatever its categories."""
    classes: list[str] = []
    lacking = set()
    names: dict[str, str] = {}  # by key
    data = labels.with_name("data")
    data.mkdir(parents=True, exist_ok=True)
    samples: dict[str, list[dict[str, Any]]] = {}
    for listed, found in zip(videos, occurrences, strict=True):
        category, table = listed.parent.name, kept_videos(listed)
        classes += [f"{category}: {state}" for state in STATES]
        trace.relies_on(table.path.dropna())
        is_there = table.path.map(lambda path: isinstance(path, str) and Path(path).is_file()).astype(bool)
        lacking |= set(table.key[~is_there])
        table = table[is_there].drop_duplicates("key")
        for video in table[~table.key.isin(names)].itertuples():
            name = names[video.key] = f"{file_name(video.video_id)}_{digest(video.key)[:6]}"
            # As if editable, or the receipt would read every video to note its content.
            link = trace.makes(data / f"{name}{Path(video.path).suffix}", editable=True)
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(Path(video.path).resolve(), data.resolve()))
            samples[name] = []
        counted: Counter[str] = Counter()
        for row in with_videos(pd.read_parquet(found), table).to_dict("records"):
            counted[row["key"]] += 1
            about = {"category": category, "video_id": row["video_id"], "occurrence": counted[row["key"]]}
            samples[names[row["key"]]] += [
                {
                    "label": classes.index(f"{category}: {state}"),
                    "timestamps": [start, min(stop, row["duration_s"])],
                    "confidence": row["confidence"],
                    "attributes": about | {"phase": state, "given": row["given"]},
                }
                for state, start, stop in shown_phases(row)
            ]
    if lacking:
        log.warning("%d videos are left out of %s, since they have no file.", len(lacking), labels.parent)
    write_json(labels, {"classes": classes, "labels": samples}, indent=None)
    log.info("%d videos are in %s.", len(samples), labels.parent)
