"""Turns Label Studio's export into `<id>.fps1.csv` files."""

from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from vidcause import trace
from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL, LABELS, annotation_files, read_labels
from vidcause.changeit.labels import LENGTH_TOLERANCE_S
from vidcause.changeit.settings import Name
from vidcause.errors import UserError, first_problem
from vidcause.files import write_json
from vidcause.progress import log
from vidcause.tables.labelstudio import Annotation, read_exports
from vidcause.tables.sheets import write_rows

NUMBERS = {"initial state": INITIAL, "action": ACTION, "end state": END}
MAX_OVERSHOOT_S = 250  # the timeline runs on past the video, to the edge of the screen, and a drag may too
Parsed = TypeVar("Parsed", bound=BaseModel)


class Sampled(BaseModel):
    category: Name
    video_id: str = Field(pattern=r"^[^./\x00][^/\x00]*$", max_length=246)  # it names a file
    seconds: int = Field(ge=1, le=1_000_000)


class Range(BaseModel):
    """The config plays one frame a second. Label Studio counts them from 1, and includes both ends."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)


class TimelineRegion(BaseModel):
    ranges: list[Range]
    timelinelabels: tuple[Literal["initial state", "action", "end state"]]


def labels_of(annotation: Annotation, seconds: int, source: str) -> np.ndarray:
    """One a second. Where ranges overlap, as neighbours drawn by hand do, the one that starts later wins."""
    regions = [_parse(TimelineRegion, value, source) for value in annotation.values("labels")]
    if not regions:
        raise UserError(f"{source} has nothing in the control 'labels'. Use the config.xml that came with the tasks.")
    spans = [
        (*sorted((r.start, r.end)), NUMBERS[region.timelinelabels[0]]) for region in regions for r in region.ranges
    ]
    labels = np.full(seconds, BACKGROUND)
    for first, last, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first > seconds + LENGTH_TOLERANCE_S or last > seconds + MAX_OVERSHOOT_S:
            raise UserError(
                f"{source}: a range covers frames {first} to {last}, and the video has {seconds} s. "
                'The labelling config must have frameRate="1".'
            )
        labels[max(0, first - 1) : last] = label
    return labels


def majority(answers: list[np.ndarray]) -> np.ndarray:
    """A second is background unless more than half give it one label."""
    votes = np.stack([np.sum([answer == label for answer in answers], axis=0) for label in LABELS])
    return np.where(2 * votes.max(0) > len(answers), votes.argmax(0), BACKGROUND)


def write_new(labels: dict[tuple[str, str], list[int]], folder: Path) -> list[Path]:
    """Labels cost people's time: a file that is there stays, and if it differs, nothing is written."""
    known = {name: annotation_files(folder / name) for name in {name for name, _ in labels} if (folder / name).exists()}
    files = {(name, key): known.get(name, {}).get(key, folder / name / f"{key}.fps1.csv") for name, key in labels}
    if differing := [str(file) for key, file in files.items() if file.exists() and read_labels(file) != labels[key]]:
        raise UserError(
            f"The export has other labels than {', '.join(differing)}, and the import never replaces annotations. "
            "Move those files away, or set changeit.labelling.folder to another folder."
        )
    for key, file in files.items():
        if not file.exists():
            write_rows(file, enumerate(labels[key]))
    return list(files.values())


def _parse(model: type[Parsed], values: dict[str, Any], source: str) -> Parsed:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise UserError(f"{source}, at {first_problem(error)}.") from None


def main(exports: list[Path], folder: Path, summary: Path) -> None:
    if not exports:
        raise UserError("There is nothing to import. Add:\nchangeit:\n  labelling:\n    exports: [export.json]")
    tasks, labels, agreements = read_exports(exports, "name"), {}, []
    for task in (task for task in tasks if task.annotations):
        video = _parse(Sampled, task.data, task.source)
        answers = [labels_of(annotation, video.seconds, task.source) for annotation in task.annotations]
        labels[video.category, video.video_id] = majority(answers).tolist()
        if answers[1:]:
            agreements.append(np.mean([one == other for one, other in combinations(answers, 2)]))
    if not labels:
        raise UserError(f"{', '.join(map(str, exports))}: none of the {len(tasks)} tasks is annotated.")

    files, counts = write_new(labels, folder), Counter(category for category, _ in labels)
    skipped = len(tasks) - len(labels)
    trace.relies_on(files)
    agreement = np.mean(agreements) if agreements else None
    write_json(summary, {"annotated": counts, "skipped": skipped, "agreement": agreement})
    for category, count in counts.items():
        log.info("%s: %d annotated videos. Put %s in the sheet's `annotations`.", category, count, folder / category)
