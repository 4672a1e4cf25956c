"""Fits a method and applies it, on arrays. The rules, `vidcause.fit` and the benchmarks all go through here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, get_type_hints

import numpy as np
import pandas as pd

from vidcause.changeit.given import given_answer
from vidcause.changeit.labels import PHASES, TIMES, Labels
from vidcause.changeit.methods.base import ChangeMethod, Example, Guides, NotApplicable, Scores, TrainingSet, Weights
from vidcause.changeit.predict import Prediction, occurrences, predict
from vidcause.changeit.similarity import EXEMPLARS

ByVideo = Mapping[str, np.ndarray]  # seconds × width, by video id


@dataclass(frozen=True)
class Material:
    """What a category offers its methods."""

    features: ByVideo  # of every kept video
    pool: Mapping[str, float]  # the videos that may train without labels, with their weights
    examples: Mapping[str, Labels] = field(default_factory=dict)  # fitted to their videos
    guides: Guides = field(default_factory=dict)
    copies: Sequence[ByVideo] = ()  # augmented, of the pool and the examples
    noise_weighting: bool = True

    def training_set(self, method: ChangeMethod) -> TrainingSet:
        shown = [name for name, labels in self.examples.items() if labels.spans]
        guides = self.guides
        if "initial" not in guides and "action_phrase" not in method.needs:
            guides = {name: rows for name, rows in guides.items() if name in EXEMPLARS}
        if "examples" in method.needs and not shown:
            raise NotApplicable("no example shows the change")
        if "guidance" in method.needs and not (shown or guides):
            raise NotApplicable("it has no phrases, no exemplars and no example that shows the change")
        pool = {name: weight for name, weight in self.pool.items() if name not in self.examples}
        if method.ignores_labels:  # so that labelling a video never takes it from the method
            pool = dict(sorted((pool | dict.fromkeys(shown, 1.0)).items()))
        return TrainingSet(
            videos=[self.features[name] for name in pool],
            guides=guides,
            weights=np.array(list(pool.values())) if self.noise_weighting else np.ones(len(pool)),
            copies=[[copy[name] for name in pool] for copy in self.copies],
            examples=[
                Example(self.features[name], labels.widened().each_second(), labels.known)
                for name, labels in sorted(self.examples.items())
            ],
            noise_weighting=self.noise_weighting,
        )


class Answers(NamedTuple):
    predictions: pd.DataFrame  # a row for each video
    occurrences: pd.DataFrame  # a row for each time that the change happens
    seconds: pd.DataFrame  # the scores and the likeliest label of each second

    def labelled(self, method: str, seed: int) -> "Answers":
        """With the columns that tell one run's rows from another's."""
        predictions, found = (table.assign(method=method, seed=seed)[["method", "seed", *table]] for table in self[:2])
        return Answers(predictions, found, self.seconds.assign(seed=np.int16(seed)))


def apply(method: ChangeMethod, weights: Weights, features: ByVideo, given: Mapping[str, Labels]) -> Answers:
    """A video in `given` has its labels for an answer, and the method's scores beside them."""
    scores = {name: method.score(weights, video) for name, video in features.items()}
    predictions, found = [], []
    for name, own in scores.items():
        if name in given:
            answer, times = given_answer(given[name], own)
        else:
            answer, times = asdict(predict(own)), list(map(asdict, occurrences(own)))
        about = {"video_id": name, "given": name in given}
        predictions.append({"video_id": name} | answer | about)
        found += [time | about for time in times]
    each = {"video_id": "str", **dict.fromkeys(TIMES, "Int64"), "confidence": float, "given": bool}
    best = {"video_id": "str", **get_type_hints(Prediction), "given": bool}
    return Answers(_table(predictions, best), _table(found, each), _seconds(scores))


def joined(parts: Iterable[Answers]) -> Answers:
    return Answers(*(pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True)))


def _table(rows: list[dict[str, Any]], types: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series([row[name] for row in rows], dtype=kind) for name, kind in types.items()})


def _seconds(scores: Mapping[str, Scores]) -> pd.DataFrame:
    videos = [Scores(np.zeros((0, 3)), np.zeros(0)), *scores.values()]  # the first gives an empty table its types
    lengths = [len(video.labels) for video in videos]
    table = pd.DataFrame({"video_id": pd.Series(["", *scores], dtype="str").repeat(lengths).array})
    table["time_s"] = np.concatenate([np.arange(length, dtype=np.int32) for length in lengths])
    table[list(PHASES)] = np.exp(np.concatenate([video.log_scores for video in videos]), dtype=np.float32)
    evidence = [np.exp(video.log_scores) if video.evidence is None else video.evidence for video in videos]
    table[[f"{phase}_evidence" for phase in PHASES]] = np.concatenate(evidence, dtype=np.float32)
    table["label"] = np.concatenate([video.labels for video in videos]).astype(np.int8)
    return table
