"""ChangeIt's pages: one for each category, and its part of the overview."""

from pathlib import Path
from typing import Any

import pandas as pd

from vidcause.changeit.evaluation.tables import HEADLINES, TITLES, low_ceilings
from vidcause.changeit.methods import METHODS
from vidcause.changeit.paper_figures import table_2, table_4
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.plugins import folder_name
from vidcause.report import charts
from vidcause.report.parts import ABLATIONS, CHANGEIT, frames_of, stages
from vidcause.report.site import Site
from vidcause.report.videos import records


def describe(name: str) -> dict[str, Any]:
    """A method's line. Results may outlast a user's file, which then leaves only its name."""
    try:
        method = METHODS[name]
    except UserError:
        return {"name": name, "about": "", "trivial": False}
    return {"name": name, "about": method.about, "trivial": method.is_trivial}


def methods(metrics: dict[str, Any], printed: dict[str, Any]) -> dict[str, Any]:
    """The table of methods. `printed` are the paper's state and action precision."""
    rows = [scores | describe(name) | {"printed": printed.get(name)} for name, scores in metrics["methods"].items()]
    titles = {name: TITLES[name] for name in HEADLINES} | {"f1": "F1 over seconds"}
    columns = {name: title for name, title in titles.items() if any(row[name] is not None for row in rows)}
    return metrics | {
        "columns": columns,
        "sizes": {name: max(row["n"][name] for row in rows) for name in columns},
        "ceiling": low_ceilings(metrics, list(columns)),
        "rows": sorted(rows, key=lambda row: row["trivial"]),
        "has_printed": bool(printed),
        "not_run": {name: figures for name, figures in printed.items() if name not in metrics["methods"]},
    }


def category_page(site: Site, name: str, parts: list[Path]) -> dict[str, Any]:
    """Write the page, and return what the overview says of it."""
    listed, relevance, evaluated = stages(name)
    folder, table = listed.parent, pd.read_parquet(listed)
    category: dict[str, Any] = {"name": name, "page": f"changeit-{name}.html", "funnel": charts.funnel(table)}
    category |= {"metrics": None, "relevance": None, "statuses": table[["status", "reason"]]}
    category["problem"] = read_json(evaluated)["problem"] if evaluated in parts else None
    has_answers, training = evaluated in parts and not category["problem"], {}
    if relevance in parts and len(
        scored := pd.read_parquet(relevance).astype({"threshold": float}).dropna(subset="score")
    ):
        table = table.merge(scored, how="left", on="video_id")
        threshold = next(iter(scored.threshold.dropna()), None)
        chart = charts.histogram(scored.score.to_numpy(), threshold)
        category["relevance"] = {"threshold": threshold, "below": int((scored.score < scored.threshold).sum())}
        category["relevance"]["chart"] = chart
    else:
        table = table.assign(score=float("nan"), threshold=float("nan"))
    if has_answers:
        metrics = read_json(evaluated)
        category["metrics"] = methods(metrics, table_4().get(name, {}) if metrics["dataset"] == "ChangeIt" else {})
        for method in metrics["methods"]:
            about = read_json(folder / folder_name(method) / "training.json")
            if curves := charts.curves(about["curve"]):
                training[method] = {"videos": about["training_videos"], "curves": curves}
    videos = records(site, folder, table, frames_of(name) if has_answers else None)
    site.page(category["page"], "category.html", category=category, training=training, videos=videos)
    pictured = (video["moments"] for video in videos if "moments" in video)
    return category | {"cover": next((three for three in pictured if all(one["frame"] for one in three)), None)}


def category_names(parts: list[Path]) -> list[str]:
    return [file.parent.name for file in parts if file == stages(file.parent.name)[0]]


def write_pages(site: Site, parts: list[Path]) -> dict[str, Any] | None:
    """Returns ChangeIt's part of the overview, if it has one."""
    categories = [category_page(site, name, parts) for name in category_names(parts)]
    if not categories:
        return None
    plots = sorted(map(ABLATIONS.with_name, read_json(ABLATIONS)["plots"])) if ABLATIONS in parts else []
    return {
        "categories": categories,
        "metrics": methods(read_json(CHANGEIT), table_2()) if CHANGEIT in parts else None,
        "funnel": charts.funnel(pd.concat(category["statuses"] for category in categories)),
        "below": sum(category["relevance"]["below"] for category in categories if category["relevance"]),
        "ablations": read_json(ABLATIONS) if ABLATIONS in parts else None,
        "plots": {plot.stem.removeprefix("ablations.").replace("_", " "): site.copy(plot, "plots") for plot in plots},
    }
