"""The defaults are the paper's."""

from pydantic import Field

from vidcause.settings import Settings


class FineTuning(Settings):
    model: str = "google-t5/t5-base"
    """The T5 model that is fine-tuned."""
    window_words: int | None = Field(None, ge=1)
    """Read this many words on each side of the blank. `null` is the whole transcript."""
    unlabelled_epochs: int = Field(10, ge=0)
    """Passes over transcripts in which what follows "because" is blanked."""
    dev_epochs: int = Field(10, ge=0)
    """Passes over the dev clips, after those."""
    learning_rate: float = Field(1e-4, gt=0)
    """Of AdamW. It rises for a tenth of each stage, then falls to zero."""
    batch_size: int = Field(32, ge=1)
    """Examples in a step."""
