"""Writes the occurrences as a FiftyOneTemporalDetectionDataset, which links to the videos where they are."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.occurrences import shown_phases, with_videos
from vidcause.changeit.sheet import STATES
from vidcause.files import digest, write_json
from vidcause.progress import log


def main(videos: list[Path], occurrences: list[Path], labels: Path) -> None:
    """Each list has a file for each category. A video is one sample, whatever its categories."""
    classes: list[str] = []
    files, lacking = {}, set()
    samples: dict[str, list[dict[str, Any]]] = {}
    for listed, found in zip(videos, occurrences, strict=True):
        category, table = listed.parent.name, kept_videos(listed)
        classes += [f"{category}: {state}" for state in STATES]
        trace.relies_on(table.path.dropna())
        is_there = table.path.map(lambda path: isinstance(path, str) and Path(path).is_file()).astype(bool)
        lacking |= set(table.key[~is_there])
        table = table[is_there].drop_duplicates("key")
        for key, path in zip(table.key, table.path, strict=True):
            # FiftyOne takes whatever follows a dot in a sample's name for a suffix.
            files[digest(key)] = path if Path(path).is_absolute() else os.path.relpath(path, labels.parent)
            samples.setdefault(digest(key), [])
        counted: Counter[str] = Counter()
        for row in with_videos(pd.read_parquet(found), table).to_dict("records"):
            counted[row["key"]] += 1
            about = {"category": category, "video_id": row["video_id"], "occurrence": counted[row["key"]]}
            samples[digest(row["key"])] += [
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
    write_json(trace.makes(labels.with_name("data.json")), files)
    write_json(labels, {"classes": classes, "labels": samples}, indent=None)
    log.info("%d videos are in %s.", len(samples), labels.parent)
