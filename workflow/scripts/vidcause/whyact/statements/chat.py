"""The user's language model, here or on a server, as a function from a task and some data to a JSON answer."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from vidcause.errors import UserError
from vidcause.files import digest, read_record, write_json
from vidcause.paths import RESULTS
from vidcause.progress import log
from vidcause.store.stages import Store

Messages = list[dict[str, str]]
Complete = Callable[[Messages, dict[str, Any]], str]  # also given the answer's JSON schema; "" is a refusal
MAX_UNUSABLE = 10  # replies in a row, with no usable one before them
THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Prompt:
    instructions: str
    examples: Sequence[tuple[dict[str, Any], list[Any]]]  # data, and its answer
    key: str  # an answer is a list under this key
    schema: dict[str, Any]  # of that list

    def messages(self, data: dict[str, Any]) -> Messages:
        messages = [{"role": "system", "content": self.instructions}]
        for given, answer in self.examples:
            messages += [_as_data(given), {"role": "assistant", "content": json.dumps({self.key: answer})}]
        return [*messages, _as_data(data)]


def _as_data(data: dict[str, Any]) -> dict[str, str]:
    """A transcript stays a JSON string. Without "<" it cannot spell a model's end of turn, such as <|im_end|>."""
    return {"role": "user", "content": json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")}


def record_of(properties: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object that has exactly these."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class Chat:
    """In a project each usable reply is kept, so nothing is asked, or paid for, twice."""

    def __init__(self, complete: Complete, name: str, identity: dict[str, Any]) -> None:
        self.complete, self.name, self.identity = complete, name, identity
        self.usable = self.unusable = 0

    def ask(self, task: Prompt, data: dict[str, Any]) -> list[Any] | None:
        """None if the model refuses, or answers in another form."""
        messages = task.messages(data)
        path = Store("replies", **self.identity).path(digest(messages)) if RESULTS.is_dir() else None
        answer = read_record(path).get("answer") if path else None
        if answer is None:
            answer = _list_in(self.complete(messages, record_of({task.key: task.schema})), task.key)
            if path and answer is not None:
                write_json(path, {"answer": answer}, indent=None)
        self.usable += answer is not None
        self.unusable += answer is None
        if self.unusable >= MAX_UNUSABLE and not self.usable:
            raise UserError(
                f"{self.name} refused {self.unusable} times, or did not answer in JSON. Name another model."
            )
        return answer

    def warn(self) -> None:
        if self.unusable:
            total = self.usable + self.unusable
            log.warning("%s refused %d of %d passages, or did not answer in JSON.", self.name, self.unusable, total)


def _list_in(reply: str, key: str) -> list[Any] | None:
    """Models wrap their JSON in thoughts, greetings and code fences."""
    text = THOUGHTS.sub("", reply)
    try:
        value, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    return value[key] if isinstance(value.get(key), list) else None
