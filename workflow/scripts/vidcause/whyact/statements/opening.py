"""Chooses the language model that the settings name: a server, or one in this process."""

from vidcause.models import Model
from vidcause.whyact.statements.chat import Chat
from vidcause.whyact.statements.settings import LanguageModel


def open_chat(settings: LanguageModel, model: Model | None = None) -> Chat | None:
    """`model` is the fetched one of `settings.local_models`."""
    if settings.address:
        from vidcause.whyact.statements.server import Server

        identity = {"address": settings.address, "name": settings.name}
        return Chat(Server(settings), f"The model at {settings.address}", identity)
    if model:
        from vidcause.whyact.statements.local import LocalModel  # torch takes seconds to import

        return Chat(LocalModel(model), f"The model '{model.name}'", {**model.recipe})
    return None
