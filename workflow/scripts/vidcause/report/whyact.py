"""WhyAct's page, and its part of the overview."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.files import read_json
from vidcause.planning.vlogs import AGREEMENT
from vidcause.report import charts
from vidcause.report.clips import read_clips, records, short
from vidcause.report.parts import CLIPS, OBJECTS, REASONS
from vidcause.report.site import Site
from vidcause.whyact.settings import BASELINES

# Accuracy and F1 of the paper's table 4. Its most frequent reason (section 5) is counted on test, not on dev.
PRINTED = {
    "cosine": (0.5770, 0.3764),
    "cosine_markers": (0.5085, 0.3973),
    "nli": (0.6841, 0.4078),
    "nli_objects": (0.5449, 0.3679),
    "nli_captions": (0.4918, 0.3740),
    "nli_objects_captions": (0.3693, 0.3911),
    "fill_blank": (0.4404, 0.4359),
    "fill_blank_video": (0.3260, 0.4111),
    "most_frequent": (None, 0.4064),
}
ABOUT = {
    "fusion": "Several text models in one regression",
    "fusion_unseen_action": "Fusion, with no labelled clip of the action",
    "cosine": "Similarity to the transcript",
    "cosine_markers": "Similarity to the words near a marker",
    "nli": "Entailment by the transcript",
    "nli_objects": "Entailment by the objects seen",
    "nli_captions": "Entailment by captions of the video",
    "nli_objects_captions": "Entailment by objects and captions",
    "fill_blank": "T5 fills in “because …”",
    "fill_blank_video": "T5 fills in “because …”, with the video",
    "most_frequent": "The action's most frequent reason in dev",
    "all_reasons": "Every reason, without reading anything",
}


def methods(figures: dict[str, Any]) -> list[dict[str, Any]]:
    rows = [
        scores
        | {"name": name, "about": ABOUT.get(name, ""), "trivial": name in BASELINES, "printed": PRINTED.get(name)}
        for name, scores in figures.items()
    ]
    return sorted(rows, key=lambda row: row["trivial"])


def _reasons(clips: list[dict[str, Any]], kappas: dict[str, float | None]) -> list[dict[str, Any]]:
    """The share of annotated clips that have each reason (the paper's figure 4), and of scored clips that get it."""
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

    return [
        {
            "name": action,
            "clips": len(own),
            "f1": f1(metrics["default_method"], action) if metrics else None,
            "trivial_f1": f1("all_reasons", action) if metrics else None,
            "kappa": agreed.get(action, {}).get("fleiss_kappa"),
            "reasons": _reasons(own, {short(k): v for k, v in agreed.get(action, {}).get("reasons", {}).items()}),
        }
        for action, own in sorted(groups.items())
    ]


def write_page(site: Site, parts: list[Path], markers: Sequence[str], folder: Path | None) -> dict[str, Any] | None:
    """Returns WhyAct's part of the overview, if it has one."""
    if CLIPS not in parts and REASONS not in parts:
        return None
    metrics = read_json(REASONS) if REASONS in parts else None
    if metrics:
        metrics["rows"] = methods(metrics["methods"])
        metrics["not_run"] = {name: pair for name, pair in PRINTED.items() if name not in metrics["methods"]}
        if metrics["with_video"]:
            metrics["with_video"]["rows"] = methods(metrics["with_video"]["methods"])
    agreement = read_json(AGREEMENT) if AGREEMENT in parts else None
    clips = records(site, read_clips(parts, folder), metrics["default_method"] if metrics else None, markers)
    tables = {"vlogs": CLIPS.with_name("videos.parquet"), "clips": CLIPS} if CLIPS in parts else {}
    funnels = {name: charts.funnel(pd.read_parquet(file)) for name, file in tables.items()}
    whyact = {
        "metrics": metrics,
        "agreement": agreement,
        "actions": actions(clips, metrics, agreement),
        "funnels": funnels,
        "pending": sum(step.number for step in funnels.get("vlogs", {}).get("steps", []) if step.status == "pending"),
    }
    site.page("whyact.html", "whyact.html", whyact=whyact, clips=clips, objects=read_json(OBJECTS))
    return whyact
