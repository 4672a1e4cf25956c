"""WhyAct's settings. Those of each method are in its own class."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from vidcause.plugins import WithMethods
from vidcause.settings import Location, Many, Settings
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.base import ReasonMethod
from vidcause.whyact.mining.settings import Mining
from vidcause.whyact.statements.settings import LanguageModel, Statements
from vidcause.whyact.visual import Kind


class Visual(Settings):
    objects_model: str = "facebook/detr-resnet-50"
    """A DETR or YOLOS detector, run on one frame a second."""
    min_confidence: float = Field(0.7, ge=0, le=1)
    """Objects that are never detected with more confidence are left out."""
    captions_model: str = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
    """The SmolVLM model that captions each 10 s of a clip."""
    features_model: str = "microsoft/xclip-base-patch32"
    """The encoder whose features, one row a second, a method reads."""

    def model_for(self, kind: Kind) -> str:
        return str(getattr(self, f"{kind}_model"))


class WhyAct(Mining, WithMethods):
    registry = METHODS

    annotations: Literal["download"] | Location | None = Field(None, union_mode="left_to_right")
    """A folder with dev.json and test.json, or `download` for the published WhyAct."""
    video_folder: Location | None = None
    """A folder that holds the annotated videos, named by id. Unset, the visual methods download them."""
    methods: Many[str] = Field(("fusion",), min_length=1)
    """The first is the default. docs/whyact-models.md lists them; name your own as module:Class. The baselines always
    run where they can."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of these methods' models. `auto` is bfloat16 where the hardware has it, else float32."""
    visual: Visual = Visual()
    statements: Statements = Statements()
    language_model: LanguageModel = LanguageModel()

    @field_validator("methods")
    @classmethod
    def _each_once(cls, methods: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(methods))

    @model_validator(mode="after")
    def _labels_where_needed(self) -> Self:
        needy = [name for name in self.methods if self.method(name).needs_labels]
        if self.vlogs and needy and not self.annotations:
            raise ValueError(f"the method '{needy[0]}' needs `annotations`. Without any, leave `methods` unset.")
        return self

    @property
    def names_data(self) -> bool:
        return bool(self.vlogs or self.annotations)

    @property
    def baselines(self) -> list[str]:
        return [name for name in METHODS if METHODS[name].is_baseline]

    @property
    def scored_methods(self) -> list[str]:
        """Those that get a job to score the clips. The baselines are too quick to need one."""
        return [name for name in self.methods if name not in self.baselines]

    @property
    def run_methods(self) -> list[str]:
        return [*self.scored_methods, *self.baselines]

    @property
    def visual_kinds(self) -> list[Kind]:
        return sorted({kind for name in self.methods for kind in METHODS[name].sees})

    def language_model_for(self, method: ReasonMethod) -> LanguageModel | None:
        return self.language_model if method.asks_language_model and self.language_model.is_named else None

    def for_demo(self) -> Self:
        quick = {name: self.method(name).for_demo() for name in (*METHODS, *self.methods)}
        sections = {method.section or name: method.settings.model_dump(mode="json") for name, method in quick.items()}
        return self.model_copy(update={key: values for key, values in sections.items() if values})
