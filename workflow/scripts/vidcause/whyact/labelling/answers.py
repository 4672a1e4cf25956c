"""What each annotator said about each clip, read from Label Studio's export."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from vidcause.errors import UserError, first_problem
from vidcause.tables.labelstudio import Annotation, Task, from_choice, read_exports
from vidcause.whyact.clip import NO_REASON, Clip

TEXTS = TypeAdapter(list[str])


@dataclass(frozen=True)
class Answer:
    reasons: frozenset[str]
    write_ins: tuple[str, ...] = ()
    modality: str | None = None
    confidence: str | None = None


@dataclass(frozen=True)
class Annotated:
    clip: Clip
    answers: tuple[Answer, ...]


class _Option(BaseModel):
    value: str


class _Data(BaseModel):
    clip_id: str
    video_id: str
    action: str
    start_s: float = Field(ge=0, lt=1e9)
    end_s: float = Field(ge=0, lt=1e9)
    sentence_before: str
    sentence: str
    sentence_after: str
    verb_offset: int = Field(ge=0)
    options: list[_Option]


def read_answers(exports: Iterable[Path]) -> list[Annotated]:
    return sorted(map(_annotated, read_exports(exports, "clip_id")), key=lambda item: item.clip.clip_id)


def _annotated(task: Task) -> Annotated:
    try:
        data = _Data.model_validate(task.data)
        answers = tuple(map(_answer, task.annotations))
    except ValidationError as error:
        raise UserError(f"{task.source}: {first_problem(error)}.") from None
    reasons = tuple(from_choice(option.value) for option in data.options if option.value != NO_REASON)
    try:
        clip = Clip(reasons=reasons, **data.model_dump(exclude={"options"}))
    except ValueError as error:
        raise UserError(f"{task.source}: {error}") from None
    for answer in answers:
        if unknown := sorted(answer.reasons - set(clip.labels)):
            raise UserError(f"{task.source}: the answer '{unknown[0]}' is not among the task's options.")
        if not answer.reasons and not answer.write_ins:
            raise UserError(f"{task.source}: an annotation gives no reasons. Was it made with vidcause's config.xml?")
    return Annotated(clip, answers)


def _answer(annotation: Annotation) -> Answer:
    def entered(control: str, kind: str = "choices") -> list[str]:
        return [text for value in annotation.values(control) for text in TEXTS.validate_python(value.get(kind, []))]

    return Answer(
        reasons=frozenset(map(from_choice, entered("reasons"))),
        write_ins=tuple(entered("other_reasons", "text")),
        modality=next(iter(entered("modality")), None),
        confidence=next(iter(entered("confidence")), None),
    )
