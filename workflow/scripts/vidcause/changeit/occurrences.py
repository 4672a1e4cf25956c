"""A category's occurrences, as the exports and the timelines use them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from vidcause.changeit.sheet import STATES
from vidcause.files import digest

VIDEO_COLUMNS = ["video_id", "key", "title", "url", "path", "duration_s"]
LONGEST_NAME = 50  # characters, of up to four bytes each


def with_videos(occurrences: pd.DataFrame, videos: pd.DataFrame) -> pd.DataFrame:
    """Those of the first seed, each with its video, and with `start_s` and `stop_s` around all of its phases."""
    table = occurrences[occurrences.seed == 0].merge(videos[VIDEO_COLUMNS], on="video_id")
    starts, stops = (table[[f"{state}_{edge}_s" for state in STATES]].astype(float) for edge in ("start", "stop"))
    table = table.assign(start_s=starts.min(axis=1), stop_s=stops.max(axis=1))
    return table.sort_values(["video_id", "start_s"], ignore_index=True)


def file_name(video_id: str) -> str:
    """Safe in a shell and on any disk. A digest keeps apart the ids that this would merge."""
    name = re.sub(r"[^\w-]+|^-", "_", video_id)[:LONGEST_NAME]
    return name if name == video_id else f"{name}_{digest(video_id)[:6]}"


def shown_phases(row: Mapping[str, Any]) -> Iterator[tuple[str, int, int]]:
    """The name, start and stop of each phase that an occurrence has."""
    for state in STATES:
        if not pd.isna(row[f"{state}_start_s"]):
            yield state, int(row[f"{state}_start_s"]), int(row[f"{state}_stop_s"])
