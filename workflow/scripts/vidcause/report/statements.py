"""The page of what speakers themselves say of why they act."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.report.parts import STATEMENTS
from vidcause.report.site import Site, video_page
from vidcause.whyact.statements.groups import action_names, group_rows

MAX_ACTIONS, MAX_GROUPS, MAX_QUOTES = 100, 10, 3  # in the summary; the list has every statement
LEAD_S = 1  # played before and after the words


def write_page(site: Site, parts: Sequence[Path]) -> dict[str, Any] | None:
    """Returns what the overview shows."""
    if STATEMENTS not in parts:
        return None
    table = pd.read_parquet(STATEMENTS)
    actions: dict[str, list[dict[str, Any]]] = {}
    for group in group_rows(table):
        actions.setdefault(group["action"], []).append(group | {"quotes": group["quotes"][:MAX_QUOTES]})
    summary = {
        "count": len(table),
        "videos": table.video_id.nunique(),
        "names": sorted(actions),
        "actions": [
            {"name": name, "count": sum(group["count"] for group in groups), "groups": groups[:MAX_GROUPS]}
            for name, groups in list(actions.items())[:MAX_ACTIONS]
        ],
    }
    videos = {
        row["video_id"]: {
            "id": video_page(row),
            "title": row["title"] if isinstance(row["title"], str) and row["title"] else row["video_id"],
            **site.source(row["path"], row["url"]),
        }
        for row in table.drop_duplicates("video_id").to_dict("records")
    }
    shown = table.assign(
        name=action_names(table), start=(table.start_s - LEAD_S).clip(lower=0), stop=table.stop_s + LEAD_S
    ).sort_values("confidence", ascending=False, kind="stable")
    records = shown[["video_id", "name", "action", "reason", "group", "confidence", "time_s", "start", "stop"]]
    site.page("statements.html", "statements.html", stated=summary, videos=videos, records=records.to_dict("records"))
    return summary
