"""Settings of statements."""

from pydantic import Field

from vidcause.settings import Settings


class Statements(Settings):
    model: str = "deepset/tinyroberta-squad2"
    """The question-answering model that checks each pair of action and reason."""
    min_confidence: float = Field(0.5, ge=0, le=1)
    """Less sure statements are left out. Lower gives more, and more wrong ones."""
