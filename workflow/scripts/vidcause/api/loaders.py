"""The results of a run, as tables and arrays."""

from contextlib import chdir
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from vidcause.changeit import dataset
from vidcause.errors import UserError, nearest, suggest
from vidcause.files import read_json, read_record
from vidcause.paths import RESULTS
from vidcause.plugins import folder_name, method_name
from vidcause.store.receipts import Audit

PATH_COLUMNS = ("path", "features", "video_features")


def load_videos(category: str, *, directory: str | Path = ".") -> pd.DataFrame:
    """Every listed video with its status and reason, and with `relevance` and `weight` once those are computed."""
    folder = category_folder(category, Path(directory))
    videos = _read(folder / "videos.parquet", directory)
    if not (folder / "relevance.parquet").exists():
        return videos
    relevance = pd.read_parquet(folder / "relevance.parquet").rename(columns={"score": "relevance"})
    return videos.merge(relevance, on="video_id", how="left")


def load_features(category: str, video_id: str, *, directory: str | Path = ".") -> np.ndarray:
    """Seconds × width, as the methods read them. Row t is the frame on screen at t + 0.5 s."""
    file = category_folder(category, Path(directory)) / "videos.parquet"
    rows = _read(file, directory, filters=[("video_id", "==", video_id)])
    if rows.empty:
        raise UserError(f"{file} lists no video '{video_id}'.")
    if (video := rows.iloc[0]).status != "kept":
        raise UserError(f"{file}: '{video_id}' has no features, since it is {video.status} ({video.reason}).")
    return dataset.load_features(rows)[0]


def load_predictions(
    category: str, method: str | None = None, *, seed: int | None = 0, directory: str | Path = "."
) -> pd.DataFrame:
    """The three seconds and intervals of each kept video, by the default method or another. `seed=None` gives all."""
    return _of_method("predictions.parquet", category, method, seed, directory)


def load_occurrences(
    category: str, method: str | None = None, *, seed: int | None = 0, directory: str | Path = "."
) -> pd.DataFrame:
    """A row for each time that the change happens in a kept video. A phase that is not shown is null."""
    return _of_method("occurrences.parquet", category, method, seed, directory)


def load_scores(
    category: str, method: str | None = None, *, seed: int | None = 0, directory: str | Path = "."
) -> pd.DataFrame:
    """The scores and the likeliest label of every second of each kept video."""
    return _of_method("seconds.parquet", category, method, seed, directory)


def load_timeline(video_id: str | None = None, *, directory: str | Path = ".") -> pd.DataFrame:
    """A row for each change, in any category, and each stated reason: of one video or of all, in order of time."""
    from vidcause.media.video.timeline import read_timeline  # slow to import, and no other loader needs them
    from vidcause.report.parts import STATEMENTS
    from vidcause.report.timeline import answered, timeline_table

    root, statements = Path(directory, RESULTS), Path(directory, STATEMENTS)
    folders = answered(sorted(root.glob("changeit/*/metrics.json")))
    for folder in folders:
        _made(folder / "occurrences.parquet", directory)
    if not (folders or statements.exists()):
        raise UserError(f"{root.absolute()} has no changes or statements. Run `vidcause run` first.")

    def start_of(path: str) -> float:
        return read_timeline(file).start_s if (file := Path(directory, path)).exists() else 0

    table = _absolute(timeline_table(folders, statements if statements.exists() else None, start_of), directory)
    if video_id is None:
        return table
    lists = [file for folder in (*folders, statements.parent) if (file := folder / "videos.parquet").exists()]
    if video_id not in (known := set(table.video_id).union(*(pd.read_parquet(file).video_id for file in lists))):
        hint = f" Did you mean '{near}'?" if (near := nearest(video_id, known)) else ""
        raise UserError(f"{root.absolute()} has no video '{video_id}'.{hint}")
    return table[table.video_id == video_id].reset_index(drop=True)


def load_clips(*, directory: str | Path = ".") -> pd.DataFrame:
    """Every clip that was mined from the vlogs, kept or dropped."""
    return _read(Path(directory, RESULTS, "whyact/clips.parquet"), directory)


def load_statements(*, directory: str | Path = ".") -> pd.DataFrame:
    """Each time that a speaker says why something is done, in their own words."""
    return _read(Path(directory, RESULTS, "whyact/statements.parquet"), directory)


def load_reason_groups(*, directory: str | Path = ".") -> pd.DataFrame:
    """For each action, its groups of like reasons, with counts and quotes."""
    return _read(Path(directory, RESULTS, "whyact/reason_groups.parquet"), directory)


def load_reasons(method: str | None = None, *, directory: str | Path = ".") -> pd.DataFrame:
    """The score of each reason of each clip, by the default method or another."""
    file = Path(directory, RESULTS, "whyact/predictions.parquet")
    table = _read(file, directory)
    method = method or load_metrics("whyact", directory=directory)["default_method"]
    if len(table) and method not in (known := set(table.method)):
        raise UserError(f"{file} has no method '{method}'. {suggest(str(method), known)}")
    return table[table.method == method].reset_index(drop=True)


def load_metrics(part: Literal["changeit", "whyact"], *, directory: str | Path = ".") -> dict[str, Any]:
    if part not in (known := ("changeit", "whyact")):
        raise UserError(f"There are no metrics of '{part}'. {suggest(part, known)}")
    return dict(read_json(_made(Path(directory, RESULTS, part, "metrics.json"), directory)))


def category_folder(category: str, directory: Path) -> Path:
    root = directory / RESULTS / "changeit"
    known = {plan.parent.name for plan in root.glob("*/plan.json")}
    if category not in known:
        hint = suggest(category, known) if known else "Run `vidcause run` first, or name the directory that it ran in."
        raise UserError(f"{root.absolute()} has no category '{category}'. {hint}")
    return root / category


def _of_method(name: str, category: str, method: str | None, seed: int | None, directory: str | Path) -> pd.DataFrame:
    folder = category_folder(category, Path(directory))
    method = method or str(read_json(_made(folder / "metrics.json", directory))["default_method"])
    if method not in (known := {method_name(file.parent.name) for file in folder.glob(f"*/{name}")}):
        raise UserError(f"{folder} has no method '{method}'. {suggest(method, known) if known else ''}".strip())
    _refuse_left_over(folder, method, Path(directory))
    if reason := read_json(folder / folder_name(method) / "training.json")["skipped"]:
        raise UserError(f"{folder}: `{method}` did not run, since {reason}.")
    table = _read(
        folder / folder_name(method) / name, directory, filters=None if seed is None else [("seed", "==", seed)]
    )
    if table.empty and name == "occurrences.parquet":
        load_predictions(category, method, seed=seed, directory=directory)  # which says so if the seed is unknown
    elif table.empty:
        raise UserError(f"{folder / folder_name(method)} has no seed {seed}.")
    return table


def _refuse_left_over(folder: Path, method: str, directory: Path) -> None:
    """A method that has left the config keeps its files, in case it comes back, but no run keeps them up to date."""
    target = folder.relative_to(directory) / folder_name(method) / "predictions.parquet"
    if method not in read_record(folder / "metrics.json").get("methods", [method]):
        with chdir(directory):
            if not Audit().still_holds(target):
                raise UserError(f"{directory / target} is out of date. Make it again with: vidcause run {target}")


def _read(file: Path, directory: str | Path, **options: Any) -> pd.DataFrame:
    return _absolute(pd.read_parquet(_made(file, directory), **options), directory)


def _absolute(table: pd.DataFrame, directory: str | Path) -> pd.DataFrame:
    """Paths in the tables start at the working directory."""
    root = Path(directory).absolute()
    for column in table.columns.intersection(PATH_COLUMNS):
        table[column] = table[column].map(lambda path: str(root / path), na_action="ignore")
    return table


def _made(file: Path, directory: str | Path) -> Path:
    if not file.exists():
        raise UserError(f"{file} does not exist yet. Make it with: vidcause run {file.relative_to(directory)}")
    return file
