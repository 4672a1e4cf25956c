"""Fit a method and apply it, on arrays in memory: the code that the rules run, with no workflow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import ValidationError

from vidcause.changeit.labels import Labels, by_video, from_rows, read_category_labels, table_categories
from vidcause.changeit.listing import feature_files
from vidcause.changeit.methods import DEFAULT, METHODS
from vidcause.changeit.methods.base import ChangeMethod, NotApplicable, Weights, fit_weights
from vidcause.changeit.ordering import MIN_SECONDS, TOO_SHORT
from vidcause.changeit.own_features import each_second, refuse_ragged
from vidcause.changeit.relevance import weigh
from vidcause.changeit.settings import Relevance
from vidcause.changeit.training import Answers, Material, apply
from vidcause.errors import UserError, first_problem, suggest
from vidcause.paths import expand_home
from vidcause.tables.arrays import checked_array, read_array
from vidcause.tables.records import Source, as_source, describe_source

Arrays = Mapping[str, ArrayLike] | str | Path
GUIDES = ("initial", "action", "end", "background", "exemplar_initial", "exemplar_end")


@dataclass(frozen=True)
class Fitted:
    name: str
    method: ChangeMethod = field(repr=False)
    weights: Weights = field(repr=False)
    width: int
    fps: float
    seed: int
    examples: Mapping[str, tuple[np.ndarray, Labels]] = field(repr=False)

    def apply(self, features: Arrays) -> Answers:
        """The tables `predictions`, `occurrences` and `seconds`. A video that taught has its labels for an answer."""
        videos = _read_features(features, self.fps)
        refuse_ragged({"what it was fitted on": self.width} | {name: x.shape[1] for name, x in videos.items()})
        given = {name: own for name, (rows, own) in self.examples.items() if np.array_equal(rows, videos.get(name, ()))}
        return apply(self.method, self.weights, videos, given).labelled(self.name, self.seed)


def fit(
    features: Arrays,
    labels: pd.DataFrame | str | Path | None = None,
    *,
    method: str | ChangeMethod = DEFAULT,
    category: str | None = None,
    guides: Mapping[str, ArrayLike] | None = None,
    settings: Mapping[str, Any] | None = None,
    fps: float = 1,
    seed: int = 0,
) -> Fitted:
    """Learn one change from `features`, which are arrays of rows × width by video id, or a folder of them.

    The videos in `labels`, a label table, teach; the others take part without labels. `guides` are embeddings of
    phrases or pictures in the features' own space, by the names in GUIDES. Raises UserError on bad input.
    """
    if not 0 < fps < np.inf:
        raise UserError(f"`fps` is {fps}, and must be above 0.")
    videos = _read_features(features, fps)
    if not videos:
        raise UserError("There are no features to fit on.")
    named = by_video(_read_labels(None if labels is None else as_source(labels), category), videos)
    examples = {name: own.fitted(len(videos[name])) for name, own in named.items() if name in videos}
    width = next(iter(videos.values())).shape[1]
    embedded = _read_guides(guides or {}, width)
    relevance = weigh(videos.values(), np.ones(len(videos), bool), embedded, Relevance())
    pool = pd.DataFrame(relevance, list(videos)).weight
    name = method if isinstance(method, str) else type(method).__name__
    try:
        method = METHODS[method](settings) if isinstance(method, str) else method
        data = Material(videos, pool.to_dict(), examples, embedded).training_set(method)
        weights = fit_weights(method, data, seed)
    except ValidationError as error:
        raise UserError(f"The settings of `{name}`: {first_problem(error)}") from None
    except NotApplicable as reason:
        raise UserError(f"`{name}` cannot run, since {reason}.") from None
    return Fitted(name, method, weights, width, fps, seed, {key: (videos[key], own) for key, own in examples.items()})


def _read_features(features: Arrays, fps: float) -> dict[str, np.ndarray]:
    """A row a second, in the order of their ids, as the workflow has them."""
    if isinstance(features, str | Path):
        arrays = {name: read_array(file, fps) for name, file in feature_files(expand_home(features)).items()}
    elif isinstance(features, Mapping):
        arrays = {str(name): checked_array(rows, f"'{name}'") for name, rows in features.items()}
    else:
        raise UserError("Give the features as a dict of arrays by video id, or as a folder.")
    refuse_ragged({f"'{name}'": rows.shape[1] for name, rows in arrays.items()})
    videos = {name: each_second(arrays[name], fps) for name in sorted(arrays)}
    if short := next((name for name, rows in videos.items() if len(rows) < MIN_SECONDS), None):
        raise UserError(f"'{short}' is {TOO_SHORT}.")
    return videos


def _read_labels(source: "Source | None", category: str | None) -> dict[str, Labels]:
    if source is None or (isinstance(source, Path) and source.is_dir()):
        return read_category_labels(source, "")
    categories = table_categories(source)
    if category is None and len(categories) > 1:
        raise UserError(f"{describe_source(source)} labels {len(categories)} categories. Choose one with `category`.")
    if category and categories.keys() - {""} and category.lower() not in categories:
        raise UserError(f"{describe_source(source)} has no category '{category}'. {suggest(category, categories)}")
    return from_rows(categories.get((category or "").lower(), next(iter(categories.values()), [])))


def _read_guides(guides: Mapping[str, ArrayLike], width: int) -> dict[str, np.ndarray]:
    embedded = {}
    for name, rows in guides.items():
        if name.removeprefix("video_") not in GUIDES:
            raise UserError(f"There is no guide '{name}'. {suggest(name, GUIDES)}")
        embedded[name] = checked_array(np.atleast_2d(rows), f"The guide '{name}'").astype(np.float32)
        if embedded[name].shape[1] != width and "video_action" not in guides:
            raise UserError(f"The guide '{name}' is {embedded[name].shape[1]} wide, and the features are {width}.")
    for group in (GUIDES[:4], GUIDES[4:]):
        if (given := embedded.keys() & group) - {"action"} and len(given) < len(group):
            raise UserError(f"Give all of the guides {', '.join(group)}, or none.")
    return embedded
