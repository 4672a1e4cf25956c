"""All that was found in each video, of both papers: as one table, and as the records of its page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.changeit.dataset import kept_videos, lacks_pixels
from vidcause.changeit.labels import TIMES
from vidcause.changeit.occurrences import shown_phases, with_videos
from vidcause.files import read_json, read_record
from vidcause.report.parts import CLIPS, STATEMENTS, frames_of, stages
from vidcause.report.site import Site, number, video_page
from vidcause.report.videos import read_answers
from vidcause.whyact.statements.groups import action_names

SPAN = ["time_s", "start_s", "stop_s"]
COLUMNS = {
    **dict.fromkeys(["video_id", "kind", "name"], "str"),
    **dict.fromkeys([*SPAN, "confidence"], "float"),
    **dict.fromkeys(TIMES, "Int64"),
    **dict.fromkeys(["action", "reason", "title", "url", "path"], "str"),
}


def timeline_table(folders: Sequence[Path], statements: Path | None, start_of: Callable[[str], float]) -> pd.DataFrame:
    """A row for each occurrence in these categories and for each statement.

    `start_of` says when the picture of a file starts, so that the words of a video with changes can share their clock.
    """
    parts = [pd.DataFrame(columns=list(COLUMNS))]
    for folder in folders:
        found = with_videos(read_answers(folder, "occurrences"), pd.read_parquet(folder / "videos.parquet"))
        time_s = found.action_s.astype(float).fillna(found.start_s)
        parts.append(found.assign(kind="change", name=folder.name, time_s=time_s))
    if statements:
        said = pd.read_parquet(statements)
        parts.append(said.assign(kind="statement", name=action_names(said)))
    table = pd.concat([part.reindex(columns=list(COLUMNS)).astype(COLUMNS) for part in parts], ignore_index=True)
    pages = pd.Series(list(map(video_page, table.to_dict("records"))), dtype=str)
    is_said = table.kind == "statement"
    files = table.path[~is_said & pages.isin(pages[is_said])].dropna().groupby(pages).first()
    late = pages[is_said].map(files.map(start_of)).astype(float).fillna(0)
    table.loc[is_said, SPAN] = table.loc[is_said, SPAN].sub(late, axis=0)
    return table.sort_values(["video_id", "start_s"], kind="stable", ignore_index=True)


def write_page(site: Site, categories: Sequence[str], parts: Sequence[Path]) -> None:
    videos: dict[str, dict[str, Any]] = {}
    folders, starts = answered(metrics for name in categories if (metrics := stages(name)[-1]) in parts), {}

    def record(row: Mapping[str, Any]) -> dict[str, Any]:
        if (page := video_page(row)) not in videos:
            title = row["title"] if isinstance(row["title"], str) and row["title"] else row["video_id"]
            videos[page] = {"id": page, "videoId": row["video_id"], "title": title, "categories": [], "events": []}
            videos[page] |= site.source(row["path"], row["url"])
        return videos[page]

    for folder in folders:
        table, late = kept_videos(folder / "videos.parquet"), read_record(frames_of(folder.name)).get("starts", {})
        for row in table.assign(no_pixels=lacks_pixels(table)).to_dict("records"):
            starts[row["path"]] = late.get(row["video_id"], 0)
            record(row).update(duration=row["duration_s"], noPixels=row["no_pixels"], late=starts[row["path"]])
            record(row)["categories"].append(folder.name)
    events = timeline_table(folders, STATEMENTS if STATEMENTS in parts else None, starts.__getitem__)
    for row in events.to_dict("records"):
        event = {"name": row["name"], "start": row["start_s"], "stop": row["stop_s"]}
        said = {"action": row["action"], "reason": row["reason"]}
        event |= said if row["kind"] == "statement" else {"phases": list(shown_phases(row))}
        record(row)["events"].append(event | {"confidence": round(row["confidence"], 3)})
    vlogs = pd.read_parquet(CLIPS.with_name("videos.parquet")).to_dict("records") if CLIPS in parts else []
    lengths = {row["video_id"]: number(row["duration_s"]) for row in vlogs}
    for video in videos.values():
        video.setdefault("duration", lengths.get(video["videoId"]))
        video["events"].sort(key=lambda event: event["start"])
        if not any("phases" in event for event in video["events"]):
            video["late"] = 0  # its words have kept the file's clock
    if categories or STATEMENTS in parts:
        site.page("video.html", "video.html", videos=sorted(videos.values(), key=lambda video: video["title"]))


def answered(metrics: Iterable[Path]) -> list[Path]:
    """Of categories' metrics.json, the folders of those that have answers."""
    return [file.parent for file in metrics if not read_json(file).get("problem")]
