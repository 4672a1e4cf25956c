"""What `annotations` and `examples` say of each video, from a label table or from ChangeIt's per-second files."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np

from vidcause import trace
from vidcause.changeit.annotations import ACTION, END, INITIAL, annotation_files, read_labels
from vidcause.corpus.ids import as_url, file_id, remote_video
from vidcause.corpus.sources import VIDEO_SUFFIXES
from vidcause.errors import UserError, nearest
from vidcause.tables.arrays import SUFFIXES as FEATURE_SUFFIXES
from vidcause.tables.labels import NAMES, LabelRow, read_label_table
from vidcause.tables.records import Source

PHASES = {"initial": INITIAL, "action": ACTION, "end": END}
TIMES = [f"{phase}_{part}s" for phase in PHASES for part in ("", "start_", "stop_")]  # an answer's columns
LENGTH_TOLERANCE_S = 2


@dataclass(frozen=True, order=True)
class LabelSpan:
    start_s: float
    stop_s: float
    label: int
    where: str = field(default="", compare=False, repr=False)

    @property
    def seconds(self) -> range:
        """Those whose middle it covers."""
        return range(math.ceil(self.start_s - 0.5), math.ceil(self.stop_s - 0.5))


@dataclass(frozen=True)
class Labels:
    """Of one video in one category."""

    spans: tuple[LabelSpan, ...]  # in order; none for a video that lacks the change
    known: frozenset[int]  # the classes that the spans account for. Of any other, nothing is known
    where: str = field(default="", compare=False, repr=False)
    per_second: bool = False  # then a class that it lacks is a miss, as in the paper
    length: int | None = None  # in seconds, once it is known

    def of(self, label: int) -> list[LabelSpan]:
        return [span for span in self.spans if span.label == label]

    def each_second(self) -> np.ndarray:
        labels = np.zeros(self.length or 0, np.int8)
        for span in self.spans:
            labels[span.seconds.start : span.seconds.stop] = span.label
        return labels

    def fitted(self, length: int) -> Self:
        """For a video of so many seconds. A table's interval may end a little after it."""
        late = next((span for span in self.spans if span.stop_s > length + LENGTH_TOLERANCE_S), None)
        if late and not self.per_second:
            raise UserError(
                f"{late.where}: the interval stops at {late.stop_s:g} s, but the video has {length} s. "
                "Times are seconds or m:ss.s, not frames."
            )
        spans = tuple(span for span in self.spans if span.start_s < length)
        if self.spans and not spans and not self.per_second:
            raise UserError(f"{self.spans[0].where}: the interval starts after the video, which has {length} s.")
        return replace(self, spans=spans, length=length)

    def widened(self) -> Self:
        """With its nearest second for each span that covers the middle of none, so that it still teaches."""
        seconds = [(int((span.start_s + span.stop_s) / 2), span) for span in self.spans if not span.seconds]
        brief = [replace(span, start_s=second, stop_s=second + 1) for second, span in seconds]
        return replace(self, spans=(*(span for span in self.spans if span.seconds), *brief))


def plain_id(text: str) -> str:
    """The id in what a table may hold for one: a file's name or path, or an address. Accents are composed."""
    text = unicodedata.normalize("NFC", text)
    if as_url(text) and (video := remote_video(text)):
        return video.video_id
    path = Path(text.replace("\\", "/"))
    while path.suffix.lower() in VIDEO_SUFFIXES | FEATURE_SUFFIXES:
        path = Path(path.stem)
    return file_id(Path(f"{path.name}.mp4"))[0] if path.name else text


def read_category_labels(source: "Source | None", category: str) -> dict[str, Labels]:
    """By plain id, from a folder of per-second files or a table."""
    if source is None:
        return {}
    if isinstance(source, Path) and source.is_dir():
        return _from_files(source)
    categories = table_categories(source)
    return from_rows(categories.get(category.lower(), categories.get("", [])))


def table_categories(source: Source) -> dict[str, list[LabelRow]]:
    """A table's rows by category. Those of a table that names none are under the empty name."""
    if not isinstance(source, Path):
        return _grouped(source)
    trace.reads(source)
    return _remembered(source, str([source.absolute(), trace.full_stamp(source)]))


def labelled_ids(source: Path, category: str) -> set[str]:
    return set(map(plain_id, annotation_files(source)) if source.is_dir() else read_category_labels(source, category))


def check_labels(category: str, examples: Path | None, annotations: Path | None, video_ids: Sequence[str]) -> None:
    """Labels change no list of videos, but bad ones should stop the run when it is made, and not days later."""
    with trace.tracing(None):
        both = [by_video(read_category_labels(source, category), video_ids) for source in (examples, annotations)]
    refuse_shared(*both)


def from_rows(rows: Sequence[LabelRow]) -> dict[str, Labels]:
    """The rows of one category, by plain id."""
    videos = defaultdict(list)
    for row in rows:
        videos[plain_id(row.video_id)].append(row)
    labelled = frozenset(NAMES.index(row.label) for row in rows if row.label != "none")
    labels = {}
    for video_id, own in videos.items():
        spans = _joined([LabelSpan(r.start_s or 0, r.stop_s, NAMES.index(r.label), r.where) for r in own if r.stop_s])
        if spans and (none := next((row for row in own if row.label == "none"), None)):
            raise UserError(f"{none.where}: '{video_id}' is labelled `none`, but has an interval in {spans[0].where}.")
        labels[video_id] = Labels(spans, frozenset(span.label for span in spans) or labelled, own[0].where)
    return labels


def from_seconds(labels: Sequence[int], known: Iterable[int] = (1, 2, 3), where: str = "") -> Labels:
    spans, start = [], 0
    for label, run in groupby(labels):
        stop = start + sum(1 for _ in run)
        spans += [LabelSpan(start, stop, int(label), where)] if label else []
        start = stop
    return Labels(tuple(spans), frozenset(known), where, per_second=True, length=len(labels))


def by_video(labels: Mapping[str, Labels], video_ids: Iterable[str]) -> dict[str, Labels]:
    """Under the videos' own ids. A table must name no other video: its typo would let a test video train."""
    ids = {plain_id(video_id): video_id for video_id in video_ids}
    for name, found in labels.items():
        if name not in ids and not found.per_second:
            alike = {other.lower().lstrip("0"): other for other in ids}  # spreadsheets drop the zeros of 007
            near = nearest(name.lstrip("0"), alike)
            hint = f"Did you mean '{alike[near]}'?" if near else "If it is another category's, add a `category` column."
            raise UserError(f"{found.where}: the category has no video '{name}'. {hint}")
    return {ids.get(name, name): found for name, found in labels.items()}


def refuse_shared(examples: Mapping[str, Labels], annotations: Mapping[str, Labels]) -> None:
    if shared := next((name for name in examples if name in annotations), None):
        raise UserError(
            f"'{shared}' is an example ({examples[shared].where}) and is annotated ({annotations[shared].where}). "
            "Examples teach and annotations score, so remove one. To do both, use `changeit.cross_validation`."
        )


def _grouped(source: Source) -> dict[str, list[LabelRow]]:
    categories: dict[str, list[LabelRow]] = {}
    for row in read_label_table(source):
        categories.setdefault(row.category, []).append(row)
    return categories


@lru_cache(maxsize=8)  # all rows of a sheet may share one table
def _remembered(path: Path, _stamp: str) -> dict[str, list[LabelRow]]:
    return _grouped(path)


def _from_files(folder: Path) -> dict[str, Labels]:
    files = annotation_files(folder)
    seconds = {video_id: read_labels(file) for video_id, file in files.items()}
    known = {label for labels in seconds.values() for label in labels if label}
    return {plain_id(name): from_seconds(labels, known, str(files[name])) for name, labels in seconds.items()}


def _joined(spans: list[LabelSpan]) -> tuple[LabelSpan, ...]:
    """Overlapping spans of one class are one. A second cannot have two classes."""
    joined: list[LabelSpan] = []
    latest: dict[int, int] = {}  # the place in `joined` of each class's last span
    for span in sorted(spans):
        for other in (joined[place] for label, place in latest.items() if label != span.label):
            if span.seconds and span.seconds.start in other.seconds:
                raise UserError(
                    f"{span.where}: second {span.seconds.start} is `{NAMES[span.label]}` here, "
                    f"and `{NAMES[other.label]}` in {other.where}. Let one stop where the other starts."
                )
        if span.label in latest and span.start_s < (last := joined[latest[span.label]]).stop_s:
            longer = max(last, span, key=lambda one: one.stop_s)
            joined[latest[span.label]] = replace(longer, start_s=last.start_s)
        else:
            latest[span.label] = len(joined)
            joined.append(span)
    return tuple(joined)
