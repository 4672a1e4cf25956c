"""The default way to find statements, with the user's language model if they name one."""

from collections.abc import Sequence
from functools import cached_property

from vidcause.media.words import Word
from vidcause.models import Model
from vidcause.whyact.statements.asking import ask_statements
from vidcause.whyact.statements.chat import Chat
from vidcause.whyact.statements.find import Ask, find_statements
from vidcause.whyact.statements.statement import Statement


class Finder:
    def __init__(self, model: Model, chat: Chat | None = None) -> None:
        self.model, self.chat = model, chat

    @cached_property
    def _reader(self) -> Ask:
        from vidcause.whyact.statements.reader import Reader  # torch takes seconds to import

        return Reader(self.model, "float32")  # or the confidence would depend on the processor

    def by_patterns(self, words: Sequence[Word]) -> list[Statement]:
        return find_statements(words, lambda queries: self._reader(queries))

    def __call__(self, words: Sequence[Word], proposed: list[Statement] | None = None) -> list[Statement]:
        """`proposed` is what `by_patterns` gave before."""
        proposed = self.by_patterns(words) if proposed is None else proposed
        return ask_statements(words, self.chat, proposed) if self.chat else proposed
