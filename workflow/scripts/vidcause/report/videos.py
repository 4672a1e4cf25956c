"""A category's videos, as the records that its page draws cards from."""

from base64 import b64encode
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vidcause.changeit.dataset import lacks_pixels
from vidcause.changeit.sheet import STATES
from vidcause.files import read_json
from vidcause.plugins import folder_name
from vidcause.report.site import Site, number, video_page

TIMELINE_POINTS = 240  # about one for each two pixels of a card


def read_answers(folder: Path, name: str = "predictions") -> pd.DataFrame:
    """The predictions, or the occurrences, of the default method's first seed."""
    method = read_json(folder / "metrics.json")["default_method"]
    return pd.read_parquet(folder / f"{name}.parquet", filters=[("method", "==", method), ("seed", "==", 0)])


def timelines(seconds: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """A byte for each point, one moment after another. A point is the highest of its seconds, so no peak is lost.

    Methods' scores have no common scale, so a lane's full height is the category's highest score for that moment.
    """
    scores = seconds[list(STATES)].to_numpy()
    heights = np.rint(255 * scores / np.maximum(scores.max(0), np.finfo(np.float32).tiny)).astype(np.uint8)
    found = {}
    for video_id, rows in seconds.groupby("video_id").indices.items():
        points = min(len(rows), TIMELINE_POINTS)
        peaks = np.maximum.reduceat(heights[rows], np.arange(points) * len(rows) // points)
        found[video_id] = {"seconds": len(rows), "scores": b64encode(peaks.T.tobytes()).decode()}
    return found


def runs(labels: np.ndarray) -> list[list[int]]:
    """Label, start and stop of each stretch that is not background."""
    edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return [[int(labels[start]), start, stop] for start, stop in pairwise(edges) if labels[start]]


def _found(site: Site, folder: Path, frames: Path | None) -> dict[str, dict[str, Any]]:
    answers, extracted = read_answers(folder), read_json(frames) if frames else {"frames": {}, "starts": {}}
    seconds = pd.read_parquet(
        folder / folder_name(answers.method.iloc[0]) / "seconds.parquet", filters=[("seed", "==", 0)]
    )
    found = timelines(seconds)
    for row in answers.to_dict("records"):
        moments = [
            {"at": row[f"{name}_s"], "start": row[f"{name}_start_s"], "stop": row[f"{name}_stop_s"]}
            | {"frame": site.copy(picture)}
            for name, picture in zip(STATES, extracted["frames"].get(row["video_id"], [None] * 3), strict=True)
        ]
        found[row["video_id"]] |= {"confidence": row["confidence"], "moments": moments}
        found[row["video_id"]]["late"] = extracted["starts"].get(row["video_id"], 0)
        found[row["video_id"]] |= {"found": row["found"], "given": row["given"], "occurrences": []}
    for row in read_answers(folder, "occurrences").to_dict("records"):
        spans = [[row[f"{name}_start_s"], row[f"{name}_stop_s"]] for name in STATES]
        found[row["video_id"]]["occurrences"].append([None if pd.isna(span[0]) else span for span in spans])
    for video_id, rows in pd.read_parquet(folder / "truth.parquet").groupby("video_id"):
        found[video_id]["truth"] = runs(rows.label.to_numpy())
    return found


def records(site: Site, folder: Path, table: pd.DataFrame, frames: Path | None) -> list[dict[str, Any]]:
    """Every row of videos.parquet, joined with its relevance. The most confident comes first."""
    table = table.assign(no_pixels=lacks_pixels(table))
    has_pixels = not table.no_pixels[table.status == "kept"].all()
    found = _found(site, folder, frames if has_pixels else None) if frames else {}
    videos = [
        {
            "id": row["video_id"],
            "page": video_page(row),
            "title": row["title"] if isinstance(row["title"], str) and row["title"] else row["video_id"],
            "status": row["status"],
            "reason": row["reason"] if row["status"] != "kept" else "",
            "held_out_as": row["held_out_as"] if row["held_out"] else "",
            "duration": number(row["duration_s"]),
            "relevance": None if pd.isna(row["score"]) else row["score"],
            "below": bool(row["score"] < row["threshold"]),
            "noPixels": row["no_pixels"],
            **site.source(row["path"], row["url"]),
            **found.get(row["video_id"], {}),
        }
        for row in table.to_dict("records")
    ]
    return sorted(videos, key=lambda video: (-video.get("confidence", -1), -(video["relevance"] or 0)))
