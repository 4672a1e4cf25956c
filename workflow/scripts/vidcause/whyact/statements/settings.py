"""Settings of statements, and of the user's own language model."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from vidcause.settings import Settings

KEY_VARIABLE = "VIDCAUSE_API_KEY"  # not OPENAI_API_KEY, which would then go to whatever server a config names


class Statements(Settings):
    model: str = "deepset/tinyroberta-squad2"
    """The question-answering model that checks each pair of action and reason."""
    min_confidence: float = Field(0.6, ge=0, le=1)
    """Less sure statements are left out. Lower gives more, and more wrong ones."""


class LanguageModel(Settings):
    name: str | None = None
    """An instruction model that also reads the transcripts: a hub name or a folder, or its name on the server."""
    address: str | None = None
    """An OpenAI-compatible server, such as http://localhost:8080/v1. Transcripts are sent to it, with the key in the
    environment variable VIDCAUSE_API_KEY."""
    timeout_s: float = Field(300, gt=0)
    """The longest wait for one answer from the server."""

    @field_validator("address")
    @classmethod
    def _plain_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write the whole address, such as http://localhost:8080/v1.")
        if "@" in parts.netloc or parts.query:  # settings are written into results/
            raise ValueError(f"an address holds no key or password. Put the key in the variable {KEY_VARIABLE}.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"

    @model_validator(mode="after")
    def _address_is_no_name(self) -> Self:
        if self.name and "://" in self.name:
            raise ValueError("`name` is the model's. Give the server as `address`.")
        return self

    @property
    def is_named(self) -> bool:
        return bool(self.name or self.address)

    @property
    def local_models(self) -> list[str]:
        """What must be fetched to run it here."""
        return [self.name] if self.name and not self.address else []
