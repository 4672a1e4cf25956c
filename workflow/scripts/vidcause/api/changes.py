"""`locate`: the initial state, the action and the end state in a video."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from vidcause.api.loaders import category_folder
from vidcause.api.picture import Panel, save_picture
from vidcause.api.workspace import (
    ConfigFiles,
    PathLike,
    UnusableVideo,
    Workspace,
    encode_here,
    named_videos,
    open_workspace,
)
from vidcause.changeit.guides import embed_guides
from vidcause.changeit.methods import DEFAULT, METHODS
from vidcause.changeit.methods.base import TrainingSet, Weights, fit_weights
from vidcause.changeit.options import GuideOptions
from vidcause.changeit.ordering import MIN_SECONDS, TOO_SHORT
from vidcause.changeit.predict import occurrences, predict
from vidcause.changeit.sheet import STATES
from vidcause.changeit.weights import Trained, is_same_encoder, read_weights
from vidcause.corpus.features import Features
from vidcause.corpus.misread import PICTURES
from vidcause.errors import BadVideo, UserError, suggest
from vidcause.files import read_record
from vidcause.media.encoders.base import Encoder
from vidcause.media.encoders.families import open_encoder
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline
from vidcause.models import Model
from vidcause.plugins import method_name
from vidcause.progress import Progress, log
from vidcause.tables.features import read_features
from vidcause.tables.parquet import is_whole
from vidcause.tables.sheets import split_cell

Phrases = str | Sequence[str] | None


@dataclass(frozen=True)
class Phase:
    time_s: int  # the best second, which covers time_s to time_s + 1
    start_s: int
    stop_s: int  # the first second after the interval


@dataclass(frozen=True)
class Moment(Phase):
    frame: np.ndarray = field(repr=False, compare=False)  # height × width × RGB bytes, at time_s + 0.5


@dataclass(frozen=True)
class LocatedOccurrence:
    """One time that the change happens. A phase that is not shown is None."""

    initial: Phase | None
    action: Phase | None
    end: Phase | None
    confidence: float


@dataclass(frozen=True)
class Change:
    video_id: str
    duration_s: float
    method: str
    trained: bool
    initial: Moment
    action: Moment
    end: Moment
    score: float  # equation 12
    confidence: float  # that the video shows the change at all, from 0 to 1
    found: bool  # if not, the three moments are only the best that there are
    occurrences: list[LocatedOccurrence]  # in order of time
    scores: np.ndarray = field(repr=False, compare=False)  # seconds × (initial, action, end)
    evidence: np.ndarray = field(repr=False, compare=False)  # the same, before any ordering

    @property
    def moments(self) -> dict[str, Moment]:
        return dict(zip(STATES, (self.initial, self.action, self.end), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """All but the arrays, ready for JSON."""
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if not isinstance(v, np.ndarray)})

    def save_picture(self, path: PathLike) -> None:
        """The three frames above a timeline of the evidence, in the format that the suffix names."""
        panels = {}
        for (state, moment), evidence in zip(self.moments.items(), self.evidence.T, strict=True):
            spans = [(at.start_s, at.stop_s) for occurrence in self.occurrences if (at := getattr(occurrence, state))]
            panels[state] = Panel(moment.frame, moment.time_s, spans, evidence)
        verdict = {0: "not found, ", 1: ""}.get(len(self.occurrences), f"{len(self.occurrences)} times, ")
        save_picture(f"{self.video_id[:80]}  ({verdict}confidence {self.confidence:.2f})", panels, Path(path))


def locate(
    video: PathLike,
    category: str | None = None,
    *,
    initial: Phrases = None,
    action: Phrases = None,
    end: Phrases = None,
    weights: PathLike | None = None,
    method: str | None = None,
    encoder: str | None = None,
    directory: PathLike = ".",
    configfile: ConfigFiles = None,
) -> Change:
    """Find a change of state in a file or at an address.

    Name a `category` that was trained in `directory`, or a `weights` file, or describe `initial`, `action` and `end`,
    which needs no training. Raises UserError on bad input.
    """
    descriptions = _descriptions(initial, action, end)
    if [category is not None, weights is not None, bool(descriptions)].count(True) != 1:
        raise UserError("Say what to look for in one way: a category, weights, or phrases for initial, action and end.")
    if method and category is None:
        raise UserError("A method chooses among the models of a category, so it needs one.")
    source = None if weights is None else Path(weights).absolute()
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).absolute())

    with open_workspace(video, directory, configfile) as space:
        source = source if category is None else _weights_file(category, method, space)
        trained = read_weights(source) if source else None
        if trained and not trained.encoders:
            raise UserError(f"{source} was trained on features of your own, so it reads no video. Use `vidcause.fit`.")
        names = (encoder or space.config.encoder, space.config.changeit.video_encoder)
        models = [space.model(name) for name in names if name]
        if trained:
            _check(trained, models, str(source))
        elif not open_encoder(models[0]).reads_text:
            raise UserError(f"{models[0].name} reads no text, so it cannot look for phrases. Use a SigLIP or CLIP.")

        file = space.file("videos")
        timeline = read_timeline(file)
        if (seconds := len(timeline.each_second())) < MIN_SECONDS:
            raise BadVideo(TOO_SHORT)
        name = trained.method if trained else DEFAULT
        if not space.is_project:  # no features are stored, so the encoder may load while the phrases are read
            _encoder(models[0], space.config.precision, space.config.gpus).prepare()
        learnt = trained.seeds[0] if trained else _from_phrases(tuple(descriptions.items()), *models)
        scores = METHODS[name](trained and trained.settings).score(
            learnt, np.hstack([_features(file, seconds, m, space) for m in models])
        )
        answer = asdict(predict(scores))
        frames = list(read_pictures(file, timeline, [answer[f"{state}_s"] for state in STATES]))

    moments = {state: Moment(*_times(answer, state), frame) for state, frame in zip(STATES, frames, strict=True)}
    return Change(
        video_id=space.video.video_id,
        duration_s=timeline.duration_s,
        method=name,
        trained=trained is not None,
        **moments,
        score=answer["score"],
        confidence=answer["confidence"],
        found=answer["found"],
        occurrences=[_occurrence(asdict(row)) for row in occurrences(scores)],
        scores=np.exp(scores.log_scores),
        evidence=np.exp(scores.log_scores) if scores.evidence is None else scores.evidence,
    )


def locate_each(
    videos: PathLike | Sequence[PathLike], category: str | None = None, **options: Any
) -> Iterator[tuple[str, Change]]:
    """`locate` in files, folders and addresses. Yields each file or address with its answer, as soon as that is known.

    A video that cannot be used is left out, with a warning.
    """
    is_empty = True
    for video in named_videos([videos] if isinstance(videos, str | Path) else videos):
        try:
            change = locate(video, category, **options)
        except UnusableVideo as problem:
            log.warning("Left out: %s", problem)
        else:
            is_empty = False
            yield str(video), change
    if is_empty:
        raise UserError("None of these videos can be used.")


def _times(row: dict[str, Any], state: str) -> tuple[int, int, int]:
    return row[f"{state}_s"], row[f"{state}_start_s"], row[f"{state}_stop_s"]


def _occurrence(row: dict[str, Any]) -> LocatedOccurrence:
    initial, action, end = (None if row[f"{state}_s"] is None else Phase(*_times(row, state)) for state in STATES)
    return LocatedOccurrence(initial, action, end, row["confidence"])


def _descriptions(*states: Phrases) -> dict[str, tuple[str, ...]]:
    """As in the sheet, `|` joins several."""
    if all(phrases is None for phrases in states):
        return {}
    cells = [phrases if isinstance(phrases, str) else "|".join(phrases or ()) for phrases in states]
    descriptions = {state: split_cell(" ".join(cell.split())) for state, cell in zip(STATES, cells, strict=True)}
    if lacking := [state for state, phrases in descriptions.items() if not phrases]:
        raise UserError(f"There is no phrase for {' or '.join(lacking)}. Describe all of initial, action and end.")
    return descriptions


def _weights_file(category: str, method: str | None, space: Workspace) -> Path:
    folder = category_folder(category, Path())
    files = {method_name(file.parent.name): file for file in folder.glob("*/weights.safetensors")}
    method = method or read_record(folder / "metrics.json").get("default_method") or space.config.changeit.methods[0]
    if method not in files:
        hint = suggest(method, files) if files else f"Train it: vidcause run {folder / 'metrics.json'}"
        raise UserError(f"{folder.absolute()} has no model of the method '{method}'. {hint}")
    return files[method]


def _check(trained: Trained, models: list[Model], source: str) -> None:
    """Another encoder's features may have the same width, and would give wrong answers without any error."""
    if not trained.seeds:
        raise UserError(f"{source} is empty, because `{trained.method}` could not run. training.json says why.")
    if len(trained.encoders) != len(models) or not all(map(is_same_encoder, trained.encoders, models)):
        then, now = " and ".join(e["name"] for e in trained.encoders), " and ".join(model.name for model in models)
        if then == now:
            raise UserError(
                f"{source} was trained with other weights or settings of {then} than it has now. Train it again."
            )
        raise UserError(
            f"{source} was trained with the encoder {then}, and cannot read features of {now}.\n"
            "Name that encoder with --encoder, or give the config that it was trained with, or train it again."
        )


@lru_cache(maxsize=16)  # embedding the phrases takes as long as twenty seconds of video
def _from_phrases(descriptions: tuple[tuple[str, tuple[str, ...]], ...], *models: Model) -> Weights:
    guides = embed_guides(list(models), GuideOptions(descriptions=dict(descriptions), exemplars=None, precision="auto"))
    return fit_weights(METHODS[DEFAULT](), TrainingSet([], guides, np.ones(0)))


@lru_cache(maxsize=2)  # an image and a video encoder, for the next video
def _encoder(model: Model, precision: str, _gpus: int) -> Encoder:
    return open_encoder(model, precision)


def _features(file: Path, seconds: int, model: Model, space: Workspace) -> np.ndarray:
    precision = space.config.precision
    path = space.scratch / f"{model.revision}.parquet"
    if space.is_project:
        features = Features(model, precision)
        PICTURES.check({space.video.key: file}, features.is_squeezed, isolated=False)
        path = features.paths(space.video)[0]
    if not is_whole(path):
        encoder = _encoder(model, precision, space.config.gpus)
        encode_here(file, space.video.key, encoder, path, Progress("Encoding", seconds, "frame"))
    return read_features(path)
