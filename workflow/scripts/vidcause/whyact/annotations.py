"""Reads labelled clips in WhyAct's format: a JSON object that maps each action to its clips."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from vidcause.errors import UserError, first_line, first_problem, nearest, suggest
from vidcause.files import read_text
from vidcause.tables.sheets import BLANKS
from vidcause.whyact.clip import NO_REASON, Clip, Labelled


def _seconds(value: Any) -> Any:
    """H:MM:SS, MM:SS or plain seconds."""
    if not isinstance(value, str):
        return value
    try:
        return sum(float(part) * 60**place for place, part in enumerate(reversed(value.split(":", 2))))
    except ValueError:
        raise ValueError(f"'{value}' is not a time such as 0:01:02.5") from None


def _label(text: str) -> str:
    text = " ".join(text.split())
    return NO_REASON if text.casefold().startswith("i cannot find any reason") else text


Text = Annotated[
    str,
    BeforeValidator(lambda value: "" if value is None else value),
    AfterValidator(lambda text: text.translate(BLANKS)),
]
Label = Annotated[str, AfterValidator(_label), Field(min_length=1)]
Time = Annotated[float, BeforeValidator(_seconds), Field(ge=0)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    sentence_before: Text = ""
    sentence: Text
    sentence_after: Text = ""
    verb_pos_sentence: int = Field(ge=0)
    video: Annotated[str, AfterValidator(str.strip), Field(min_length=1)]
    time_s: Time
    time_e: Time
    reasons: list[Label]
    answers: list[Label]


def read_annotations(path: Path) -> Labelled:
    clips, answers = [], []
    seen: Counter[str] = Counter()
    for action, records in _read_actions(path).items():
        for index, fields in enumerate(records):
            try:
                record = _parse(fields)
                clip_id = f"{path.stem}/{record.video}_{action}_{record.time_s:.3f}"
                seen[clip_id] += 1
                clips.append(_clip(action, record, clip_id + (f"_{seen[clip_id]}" if seen[clip_id] > 1 else "")))
                answers.append(_answers(record, clips[-1]))
            except ValueError as error:
                raise UserError(f"{path}, clip {index} of '{action}' (counting from 0): {error}") from None
    return Labelled(clips, answers)


def _read_actions(path: Path) -> dict[str, list[Any]]:
    def tidied(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys = [" ".join(key.lower().split()) for key, _ in pairs]
        if twice := [key for key, count in Counter(keys).items() if count > 1]:
            raise UserError(f"{path}: the key '{twice[0]}' appears twice in one object. Join the two.")
        return {key: value for key, (_, value) in zip(keys, pairs, strict=True)}

    try:
        actions = json.loads(read_text(path), object_pairs_hook=tidied)
    except json.JSONDecodeError as error:
        raise UserError(f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}).") from None
    except (ValueError, RecursionError) as error:  # a number of thousands of digits, or brackets without end
        raise UserError(f"{path} is not a file of annotations: {first_line(error)}") from None
    if not isinstance(actions, dict) or not all(key and isinstance(value, list) for key, value in actions.items()):
        raise UserError(f'{path} should map each action to a list of clips: {{"clean": [{{"sentence": …}}]}}.')
    return actions


def _parse(fields: Any) -> Record:
    if not isinstance(fields, dict):
        raise ValueError(f"a clip is an object with the keys {', '.join(Record.model_fields)}.")
    # Users may keep notes under keys of their own, but a near miss is a typo that would drop words silently.
    for key in fields.keys() - Record.model_fields.keys():
        if near := nearest(key, Record.model_fields.keys() - fields.keys()):
            raise ValueError(f"unknown key '{key}'. Did you mean '{near}'?")
    try:
        return Record.model_validate(fields)
    except ValidationError as error:
        raise ValueError(f"{first_problem(error)}.") from None


def _clip(action: str, record: Record, clip_id: str) -> Clip:
    reasons = tuple(reason for reason in record.reasons if reason != NO_REASON)
    if twice := [reason for reason, count in Counter(map(str.casefold, reasons)).items() if count > 1]:
        raise ValueError(f"the reason '{twice[0]}' is listed twice.")
    if record.time_e <= record.time_s:
        raise ValueError(f"it ends at {record.time_e:g} s, which is not after its start at {record.time_s:g} s.")
    words = (record.sentence, record.verb_pos_sentence, record.sentence_before, record.sentence_after)
    return Clip(action, reasons, *words, clip_id, record.video, record.time_s, record.time_e)


def _answers(record: Record, clip: Clip) -> np.ndarray:
    """No answer at all means that there is no reason."""
    labels = [label.casefold() for label in clip.labels]
    for answer in record.answers:
        if answer.casefold() not in labels:
            raise ValueError(f"the answer '{answer}' is not among its reasons. {suggest(answer, clip.reasons)}")
    chosen = {answer.casefold() for answer in record.answers or [NO_REASON]}
    return np.array([label in chosen for label in labels])
