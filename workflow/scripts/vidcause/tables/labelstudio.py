"""What every Label Studio round trip shares: tasks, the addresses of their media, and reading an export."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, TypeAdapter, ValidationError

from vidcause.errors import UserError, first_problem
from vidcause.files import read_text, write_json

MAX_EXPORT_MB = 500


class Region(BaseModel):
    from_name: str = ""  # relations have none
    value: dict[str, Any] = {}


class Annotation(BaseModel):
    result: list[Region]
    completed_by: int | str | dict[str, Any] | None = None
    unique_id: str | None = None
    updated_at: str | None = None
    was_cancelled: bool = False

    def values(self, control: str) -> list[dict[str, Any]]:
        """What was entered in the control of this name, once for each region."""
        return [region.value for region in self.result if region.from_name == control]


class _Exported(BaseModel):
    data: dict[str, Any]
    annotations: list[Annotation]
    project: int | None = None


@dataclass
class Task:
    data: dict[str, Any]
    source: str  # the file and place, for messages
    annotations: list[Annotation] = field(default_factory=list)  # one for each person


def media_address(path: Path, root: Path, prefix: str) -> str:
    """Where Label Studio finds a file, if `prefix` stands for the folder `root`."""
    relative = Path(os.path.relpath(path, root))
    if ".." in relative.parts:
        raise UserError(f"Label Studio cannot be given {path}, which lies outside {root}.")
    return prefix + ("" if prefix.endswith(("=", "/")) else "/") + quote(relative.as_posix())


def as_choice(text: str) -> str:
    """In a choice, Label Studio reads `$5` as a variable and has no escape for it, so a wide dollar sign stands in."""
    return text.replace("$", "＄")


def from_choice(text: str) -> str:
    return text.replace("＄", "$")


def write_tasks(path: Path, tasks: Iterable[dict[str, Any]]) -> None:
    """The file that Label Studio imports. Each task's data comes back unchanged in its export."""
    write_json(path, [{"data": data} for data in tasks])


def read_exports(paths: Iterable[Path], key: str) -> list[Task]:
    """The tasks of JSON exports, joined by the value of `key` in their data.

    Skipped annotations are left out. One that is in two exports counts once, and so does a person who answered a
    task twice in one export: the later answer holds. Each file may come from a server of its own, whose first user
    is always number 1, so equal numbers in different files are different people.
    """
    tasks: dict[str, Task] = {}
    answers: list[tuple[str, str, Annotation]] = []
    for path in dict.fromkeys(paths):
        for number, exported in enumerate(_read_export(path), 1):
            source = f"{path}, task {number}"
            if key not in exported.data:
                raise UserError(f"{source} has no '{key}', so it is not one of the tasks that vidcause wrote.")
            name = str(exported.data[key])
            tasks.setdefault(name, Task(exported.data, source))
            for place, annotation in enumerate(exported.annotations):
                user = annotation.completed_by
                user = user.get("id") or user.get("email") if isinstance(user, dict) else user
                answers.append((name, f"{path} {exported.project} {user or (number, place)}", annotation))

    seen: set[tuple[str, str]] = set()
    for name, person, annotation in sorted(answers, key=lambda answer: answer[2].updated_at or "")[::-1]:
        marks = {(name, mark) for mark in (person, annotation.unique_id) if mark}
        if annotation.was_cancelled or not annotation.result:
            continue
        if seen.isdisjoint(marks):
            tasks[name].annotations.insert(0, annotation)
        seen |= marks
    return list(tasks.values())


def _read_export(path: Path) -> list[_Exported]:
    try:
        return TypeAdapter(list[_Exported]).validate_json(read_text(path, MAX_EXPORT_MB))
    except ValidationError as error:
        raise UserError(
            f"{path} is no Label Studio export ({first_problem(error)}). "
            "Export in the format JSON, not JSON-MIN or CSV."
        ) from None
