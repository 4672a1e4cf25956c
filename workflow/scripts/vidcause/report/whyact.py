"""WhyAct's page, and its part of the overview."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.files import read_json
from vidcause.report import charts
from vidcause.report.clips import read_clips, records, short
from vidcause.report.parts import AGREEMENT, CLIPS, OBJECTS, REASONS
from vidcause.report.site import Site
from vidcause.whyact.methods import METHODS


def methods(figures: dict[str, Any]) -> list[dict[str, Any]]:
    """The trivial ones last. The metrics of release 0.1 do not say what their methods are."""
    rows = [{"name": name, "about": "", "trivial": False, "printed": None} | row for name, row in figures.items()]
    return sorted(rows, key=lambda row: row["trivial"])


def _compared(clips: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The clips that an action's shares count: those both annotated and scored, or else those that are one of them."""
    choices: tuple[set[str], ...] = ({"right", "chosen"}, {"right"}, {"chosen"}, set())
    subsets = ([clip for clip in clips if any(wanted <= row.keys() for row in clip["reasons"])] for wanted in choices)
    return next(filter(None, subsets), [])


def _reasons(clips: list[dict[str, Any]], kappas: dict[str, float | None]) -> list[dict[str, Any]]:
    """The share of these clips that have each reason (the paper's figure 4), and that get it."""
    rows = [row for clip in clips for row in clip["reasons"]]
    reasons: dict[str, dict[str, Any]] = {row["text"]: {"kappa": kappas.get(row["text"])} for row in rows}
    for column in ("right", "chosen"):
        total = sum(any(column in row for row in clip["reasons"]) for clip in clips)
        counts = Counter(row["text"] for row in rows if row.get(column))
        for text, reason in reasons.items():
            reason |= {"text": text, column: counts[text] / total if total else None}
    return sorted(reasons.values(), key=lambda reason: (-(reason["right"] or 0), -(reason["chosen"] or 0)))


def actions(clips: list[dict[str, Any]], metrics: Any, agreement: Any) -> list[dict[str, Any]]:
    """A row for each action that has a clip or an agreement. `metrics` and `agreement` may be None."""
    agreed = agreement["actions"] if agreement else {}
    groups: dict[str, list[dict[str, Any]]] = {action: [] for action in agreed}
    for clip in clips:
        if clip["part"] != "dropped":
            groups.setdefault(clip["action"], []).append(clip)

    def f1(method: str, action: str) -> float | None:
        return metrics["methods"].get(method, {}).get("actions", {}).get(action, {}).get("f1")

    def best_trivial(action: str) -> str | None:
        names = [row["name"] for row in metrics["rows"] if row["trivial"] and f1(row["name"], action) is not None]
        return max(names, key=lambda name: f1(name, action) or 0, default=None)

    return [
        {
            "name": action,
            "clips": len(own),
            "f1": f1(metrics["default_method"], action) if metrics else None,
            "trivial": (rival := best_trivial(action) if metrics else None),
            "trivial_f1": f1(rival, action) if rival else None,
            "compared": len(compared := _compared(own)),
            "kappa": agreed.get(action, {}).get("fleiss_kappa"),
            "reasons": _reasons(compared, {short(k): v for k, v in agreed.get(action, {}).get("reasons", {}).items()}),
        }
        for action, own in sorted(groups.items())
    ]


def _left_out(site: Site, vlogs: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {"id": row.video_id, "title": row.title or row.video_id, "status": row.status, "reason": row.reason}
        | site.source(None, row.url)
        for row in vlogs[vlogs.status != "kept"].fillna({"title": ""}).itertuples()
    ]


def write_page(site: Site, parts: list[Path], markers: Sequence[str], folder: Path | None) -> dict[str, Any] | None:
    """Returns WhyAct's part of the overview, if it has one."""
    if CLIPS not in parts and REASONS not in parts:
        return None
    metrics = read_json(REASONS) if REASONS in parts else None
    if metrics:
        metrics["rows"] = methods(metrics["methods"])
        printed = {name: figures for name in METHODS if (figures := METHODS[name].printed)}
        metrics["not_run"] = {name: figures for name, figures in printed.items() if name not in metrics["methods"]}
        metrics["papers_best"] = max(printed, key=lambda name: printed[name].f1)
        if metrics["with_video"]:
            metrics["with_video"]["rows"] = methods(metrics["with_video"]["methods"])
    agreement = read_json(AGREEMENT) if AGREEMENT in parts else None
    clips = records(site, read_clips(parts, folder), metrics["default_method"] if metrics else None, markers)
    tables = {"vlogs": CLIPS.with_name("videos.parquet"), "clips": CLIPS} if CLIPS in parts else {}
    funnels = {name: charts.funnel(pd.read_parquet(file)) for name, file in tables.items()}
    vlogs = _left_out(site, pd.read_parquet(tables["vlogs"])) if tables else []
    whyact = {
        "metrics": metrics,
        "agreement": agreement,
        "actions": actions(clips, metrics, agreement),
        "funnels": funnels,
        "pending": sum(step.number for step in funnels.get("vlogs", {}).get("steps", []) if step.status == "pending"),
    }
    site.page("whyact.html", "whyact.html", whyact=whyact, clips=clips, vlogs=vlogs, objects=read_json(OBJECTS))
    return whyact
