"""The answers that the next run will give, worked out now by the code of its rules."""

import threading
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from safetensors.numpy import save_file

from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.guides import embed_guides
from vidcause.changeit.holdout import ANNOTATED
from vidcause.changeit.labels import PHASES, plain_id
from vidcause.changeit.methods import DEFAULT
from vidcause.changeit.methods.base import Guides, NotApplicable
from vidcause.changeit.options import GuideOptions, MethodOptions
from vidcause.changeit.relevance import weigh
from vidcause.changeit.runs import LoadedCategory
from vidcause.changeit.training import Answers
from vidcause.files import digest, walk
from vidcause.models import model_slug, project_model
from vidcause.paths import RESULTS
from vidcause.report.videos import timelines
from vidcause.review.category import INPUTS, OpenCategory
from vidcause.review.examples import as_labels
from vidcause.review.offer import offered_order
from vidcause.store.receipts import Audit, Order
from vidcause.tables.features import read_features
from vidcause.tables.parquet import write_table
from vidcause.trace import full_stamp

_computing = threading.Lock()
_latest: dict[str, dict[str, Any]] = {}  # by its inputs, for a second tab


def inputs_digest(category: OpenCategory) -> str:
    """It changes when the answers may."""
    options = _options(category)
    files = [full_stamp(category.folder / file) for file in INPUTS]
    return digest(repr(options), category.row.model_dump(), category.marks(category.row.annotations), files)


def page_answers(category: OpenCategory) -> dict[str, Any]:
    inputs = inputs_digest(category)
    with _computing:
        if inputs not in _latest:
            try:
                answers = fit_answers(category)
                order = [name for name in offered_order(answers.predictions) if name not in category.locked]
                content: dict[str, Any] = {"videos": _records(answers, _phases(category)), "offered": order}
                if not Audit().still_holds(category.folder / (INPUTS[0] if category.row.features else "plan.json")):
                    content["note"] = "The videos have changed since the last run. `vidcause run` takes that in."
            except NotApplicable as reason:
                content = {"videos": {}, "offered": [], "note": f"There are no answers, since {reason}."}
            if not any(answer["category"] == category.name for answer in _latest.values()):
                threading.Thread(target=_warm_up, args=[category], daemon=True).start()
            _latest.clear()
            _latest[inputs] = content | {"inputs": inputs, "category": category.name}
        return _latest[inputs]


def _warm_up(category: OpenCategory) -> None:
    """Given its first example, `guided` spends seconds on the videos alone, and remembers that.

    So it is given a made-up one while the user is still watching, and those answers are thrown away.
    """
    options = _options(category)
    video = next((name for name in category.videos if name not in category.locked), None)
    if video and options.name == DEFAULT and not any(labels.spans for labels in options.examples.values()):
        with _computing:
            fit_answers(
                category, options.model_copy(update={"examples": {plain_id(video): as_labels([("action", 1, 2)])}})
            )


def _options(category: OpenCategory) -> MethodOptions:
    return category.study.method(category.name, category.study.settings.methods[0])


def fit_answers(category: OpenCategory, options: MethodOptions | None = None) -> Answers:
    """Of the default method's first seed, as in the report."""
    options = options or _options(category)
    with TemporaryDirectory(prefix="vidcause-") as scratch:
        is_run = category.folder.name == category.name and not _has_new_guides(category)
        folder = category.folder if is_run else _stand_in(category, Path(scratch, category.name))
        videos, relevance, guides = (folder / file for file in INPUTS)
        return LoadedCategory(videos, relevance, guides, options).first_answers(options)


def _has_new_guides(category: OpenCategory) -> bool:
    """Whether its phrases or exemplars have changed since the run."""
    models = [str(RESULTS / "models" / f"{model_slug(name)}.json") for name in category.study.encoders]
    parameters = {"options": category.study.guiding(category.name)}
    order = Order("embed_guides", models, [str(category.folder / "guides.safetensors")], parameters)
    return order.receipt.exists() and bool(Audit().outdated(order))


def _stand_in(category: OpenCategory, folder: Path) -> Path:
    """What the next run will make of the encoded videos, which a new category shares with another."""
    videos, relevance, guides = (folder / file for file in INPUTS)
    why = category.listed.held_out_as.replace(ANNOTATED, f"annotated in {category.folder.name}/")
    write_table(videos, category.listed.assign(held_out_as=why))
    encoders, options = category.study.encoders_of(category.name), category.study.guiding(category.name)
    pictures = digest([(file, full_stamp(file)) for file in walk(options.exemplars)] if options.exemplars else [])
    embedded, kept = _guides(tuple(encoders), options.model_dump_json(), pictures), kept_videos(videos)
    save_file(embedded, guides)
    features = (read_features(Path(path)) for path in kept.features)
    columns = weigh(features, ~kept.held_out.to_numpy(), embedded, category.study.settings.relevance)
    write_table(relevance, kept[["video_id"]].assign(**columns))
    return folder


@lru_cache(maxsize=64)
def _guides(encoders: tuple[str, ...], options: str, _pictures: str) -> Guides:
    return embed_guides(list(map(project_model, encoders)), GuideOptions.model_validate_json(options))


def _phases(category: OpenCategory) -> list[str]:
    """Those that something teaches. The others are mere guesses, which confirming an answer must not make labels."""
    guides, examples = category.study.guiding(category.name), category.study.examples(category.name).values()
    if "initial" in guides.descriptions or guides.exemplars or not any(labels.spans for labels in examples):
        return list(PHASES)
    return [name for name, label in PHASES.items() if name == "action" or any(own.of(label) for own in examples)]


def _records(answers: Answers, phases: list[str]) -> dict[str, dict[str, Any]]:
    def marks(row: dict[str, Any]) -> list[tuple[str, int, int]]:
        spans = ((name, row[f"{name}_start_s"], row[f"{name}_stop_s"]) for name in phases)
        return [(name, int(start), int(stop)) for name, start, stop in spans if not pd.isna(start)]

    records = timelines(answers.seconds)
    for row in answers.predictions.to_dict("records"):
        records[row["video_id"]] |= {"confidence": row["confidence"], "guess": marks(row), "marks": []}
    for row in answers.occurrences.to_dict("records"):
        records[row["video_id"]]["marks"] += marks(row)
    return records
