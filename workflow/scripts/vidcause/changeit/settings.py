"""Settings of ChangeIt. The defaults under `relevance` are the paper's."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from vidcause.changeit.labelling.settings import VideoLabelling
from vidcause.changeit.methods import DEFAULT, METHODS
from vidcause.corpus.filters import own_filters
from vidcause.errors import UserError
from vidcause.plugins import WithMethods
from vidcause.settings import Location, Many, Motion, Settings

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]


class Relevance(Settings):
    source: Literal["auto", "exemplars", "descriptions"] = "auto"
    """What videos are compared with in equation 7. `auto` takes exemplars where a category has them."""
    temperature: float | None = Field(None, gt=0)
    """τ of equation 8. Unset, it is the paper's 0.001 for exemplars, and scaled to their spread for descriptions."""


class Training(Settings):
    """What the learned methods share."""

    seeds: int = Field(3, ge=1, le=100)
    """Runs of each method that has any randomness. Scores are their mean."""
    top_fraction: float = Field(1, gt=0, le=1)
    """Train on this share of the videos, the most relevant first."""
    noise_weighting: bool = True
    """Weigh each video by its relevance."""
    augment: bool = True
    """Train on the augmented copies, if there are any."""


class CrossValidation(Settings):
    folds: int = Field(5, ge=2, le=100)
    """The annotated videos of each category are split into so many."""
    teachers: Literal["other_folds", "one_fold"] = "other_folds"
    """Each fold is scored by a model that the others taught; or each fold teaches in turn, and the rest are scored."""


def _ablations() -> dict[str, dict[str, Any] | None]:
    def both(**overrides: Any) -> dict[str, Any]:
        return {"changeit": {"methods": ["guided", "paper"], **overrides}}

    def paper(**overrides: Any) -> dict[str, Any]:
        return {"changeit": {"methods": ["paper"], "paper": overrides}}

    return {
        **{f"size_{n}": both(training={"top_fraction": n / 100}) for n in (5, 10, 20, 50, 100)},
        **{f"negatives_{n}": paper(action_negative_distance=n) for n in (10, 30, 60, 120, "random")},
        "variant_no_noise_weighting": both(training={"noise_weighting": False}),
        "variant_linear_heads": paper(hidden_units=0),
        "variant_no_augmentation": both(training={"augment": False}),
        "encoder_xclip": {"encoder": "microsoft/xclip-base-patch32", **both(video_encoder=None)},
    }


class ChangeIt(WithMethods):
    registry = METHODS

    categories: Location | None = None
    """The category sheet."""
    published: Literal["download"] | Location | None = Field(None, union_mode="left_to_right")
    """Take video lists and annotations from the published ChangeIt: `download`, or a folder that holds it."""
    video_folder: Location | None = None
    """A folder that already holds the listed YouTube videos, named by id. Nothing is downloaded."""
    only: Many[str] = ()
    """Run these categories of the sheet and no others."""
    max_videos: int | None = Field(None, ge=1)
    """Take the first so many videos of each category, and all annotated ones and examples."""
    max_duration_s: float | None = Field(900, gt=0)
    """Longer videos are dropped. `null` lifts the limit."""
    motion: Motion | None = None
    """Drop static videos as WhyAct does: `{max_correlation: 0.8}`. Off, as in the ChangeIt paper."""
    filters: dict[str, dict[str, Any] | None] = Field(default_factory=dict)
    """Filters of your own, each as `module:Class` with its settings."""
    video_encoder: str | None = None
    """An X-CLIP model, such as microsoft/xclip-base-patch32, whose features join the image features."""
    augmented_copies: int = Field(0, ge=0, le=100)
    """Augmented copies of each video's features. The paper has 10; each costs as much as the plain one."""
    features_fps: float = Field(1, gt=0, le=1000)
    """Rows a second in the sheet's `features`. They are brought to one."""
    cross_validation: CrossValidation | None = None
    """Let the annotations teach too, each scored by a model that never saw it: `{folds: 5, teachers: other_folds}`."""
    methods: Many[str] = Field((DEFAULT, "paper"), min_length=1)
    """The first is the default. Name your own as module:Class. The baselines always run where they can."""
    export_not_found: bool = False
    """Also export the frame triplets of videos in which the change was not found."""
    clip_action_only: bool = False
    """Export clips of the action alone, without the states before and after it, which can last minutes."""
    clip_padding_s: float = Field(1, ge=0)
    """Seconds before and after an occurrence in its exported clip."""
    clip_min_confidence: float = Field(0, ge=0, le=1)
    """Export clips only of the occurrences that are at least this confident."""
    relevance: Relevance = Relevance()
    training: Training = Training()
    labelling: VideoLabelling = VideoLabelling()
    ablations: dict[Name, dict[str, Any] | None] = Field(default_factory=_ablations)
    """Named overrides of this config. Names that share their first word share a plot; `null` switches one off."""

    @field_validator("filters")
    @classmethod
    def _check_filters(cls, filters: dict[str, Any]) -> dict[str, Any]:
        try:
            own_filters(filters)
        except UserError as error:
            raise ValueError(str(error)) from None
        return filters

    @property
    def names_data(self) -> bool:
        return bool(self.categories or self.published)
