"""The defaults are the paper's."""

from typing import Annotated, Literal

from pydantic import Field

from vidcause.settings import Settings


class PaperSettings(Settings):
    hidden_units: int = Field(512, ge=0)
    """Width of the classifiers' hidden layer. 0 makes them linear."""
    batch_videos: int = Field(48, ge=1)
    """Videos in a step."""
    epochs: int = Field(100, ge=1)
    """Passes over the videos."""
    warmup_epochs: int = Field(10, ge=0)
    """The learning rate rises linearly for this long, then follows a cosine."""
    learning_rate: float = Field(1e-4, gt=0)
    """Of SGD, for losses summed over the batch."""
    momentum: float = Field(0.9, ge=0, lt=1)
    """Of SGD."""
    weight_decay: float = Field(0.001, ge=0)
    """The L2 penalty."""
    positive_radius: int = Field(2, ge=0)
    """δ of equation 5, in seconds."""
    action_negative_distance: Annotated[int, Field(ge=1)] | Literal["random"] = 60
    """κ of equation 6, in seconds, or `random`."""
    action_loss_weight: float = Field(0.2, ge=0)
    """λ of equation 3."""
    action_positive_weight: float = Field(10, ge=0)
    """μ of equation 4."""
    exemplar_attention: bool = False
    """Multiply state scores by the similarity to the exemplars (section 5.4)."""
    best_checkpoint: bool = False
    """Also report the best epoch on the test videos, as the paper does. It is labelled, and selects no weights."""
