"""Settings of WhyAct's models. The defaults under `nli`, `fill_blank` and `visual` are the paper's where it has any."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from vidcause.errors import suggest
from vidcause.settings import Location, Many, Settings
from vidcause.whyact.mining.settings import Mining

BASELINES = ("most_frequent", "all_reasons")
# The group of settings that each method reads, and what it needs to see of the video.
METHODS: dict[str, tuple[str, tuple[str, ...]]] = {
    "fusion": ("fusion", ()),
    "cosine": ("cosine", ()),
    "cosine_markers": ("cosine", ()),
    "nli": ("nli", ()),
    "nli_objects": ("nli", ("objects",)),
    "nli_captions": ("nli", ("captions",)),
    "nli_objects_captions": ("nli", ("objects", "captions")),
    "fill_blank": ("fill_blank", ()),
    "fill_blank_video": ("fill_blank", ("features",)),
}


class Fusion(Settings):
    choice_model: str = "google/flan-t5-base"
    """The FLAN-T5 model that answers a multiple-choice question about the transcript."""
    entailment_model: str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
    """The model that judges whether the words around the verb entail each reason."""
    sentence_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The model that compares the transcript with each reason."""
    coefficients: Location | None = None
    """A file of coefficients to use as they are. Unset, they are fitted on dev, or else the shipped ones."""
    accuracy_weight: float = Field(0.5, ge=0)
    """Each clip gets the set with the best expected F1 plus this much of its accuracy. More gives fewer reasons."""

    @property
    def models(self) -> list[str]:
        return [self.choice_model, self.entailment_model, self.sentence_model]


SMALL_FUSION = Fusion(choice_model="google/flan-t5-small", entailment_model="cross-encoder/nli-MiniLM2-L6-H768")


class Cosine(Settings):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A sentence encoder."""
    marker_characters: int = Field(100, ge=1)
    """`cosine_markers` reads this much on each side of the first causal marker."""


class Nli(Settings):
    model: str = "facebook/bart-large-mnli"
    """An entailment model."""
    window_words: int | None = Field(None, ge=1)
    """Read this many words on each side of the verb. `null` is the whole transcript."""


class FillBlank(Settings):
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


class Visual(Settings):
    objects_model: str = "facebook/detr-resnet-50"
    """A DETR or YOLOS detector, run on one frame a second."""
    min_confidence: float = Field(0.7, ge=0, le=1)
    """Objects that are never detected with more confidence are left out."""
    captions_model: str = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
    """The SmolVLM model that captions each 10 s of a clip."""
    features_model: str = "microsoft/xclip-base-patch32"
    """The encoder whose features, one row a second, `fill_blank_video` reads."""

    def model_for(self, kind: str) -> str:
        return str(getattr(self, f"{kind}_model"))


class WhyAct(Mining):
    annotations: Literal["download"] | Location | None = Field(None, union_mode="left_to_right")
    """A folder with dev.json and test.json, or `download` for the published WhyAct."""
    video_folder: Location | None = None
    """A folder that holds the annotated videos, named by id. Unset, the visual methods download them."""
    methods: Many[str] = Field(("fusion",), min_length=1)
    """The first is the default. Of fusion, cosine, cosine_markers, nli, nli_objects, nli_captions,
    nli_objects_captions, fill_blank and fill_blank_video. most_frequent and all_reasons always run where they can."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of these methods' models. `auto` is bfloat16 where the hardware has it, else float32."""
    fusion: Fusion = Fusion()
    cosine: Cosine = Cosine()
    nli: Nli = Nli()
    fill_blank: FillBlank = FillBlank()
    visual: Visual = Visual()

    @field_validator("methods")
    @classmethod
    def _known_methods(cls, methods: tuple[str, ...]) -> tuple[str, ...]:
        for method in methods:
            if method not in (known := [*METHODS, *BASELINES]):
                raise ValueError(f"unknown method '{method}'. {suggest(method, known)}")
        return tuple(dict.fromkeys(methods))

    @model_validator(mode="after")
    def _labels_where_needed(self) -> Self:
        needy = [method for method in self.methods if method not in ("fusion", "all_reasons")]
        if self.vlogs and needy and not self.annotations:
            raise ValueError(f"the method '{needy[0]}' needs `annotations`. Without any, use `methods: [fusion]`.")
        return self

    @property
    def names_data(self) -> bool:
        return bool(self.vlogs or self.annotations)

    @property
    def scored_methods(self) -> list[str]:
        return [method for method in self.methods if method in METHODS]

    @property
    def visual_kinds(self) -> list[str]:
        return sorted({kind for method in self.scored_methods for kind in METHODS[method][1]})

    @property
    def models(self) -> list[str]:
        """Every pretrained model that these settings can need, for fetching ahead of an offline run."""
        names = [name for method in self.scored_methods for name in self.text_models(method)]
        names += map(self.visual.model_for, self.visual_kinds)
        if self.vlogs and self.speech_model:
            names.append(self.speech_model)
        if self.proposal.conceptnet or self.labelling.exports:
            names.append(self.similarity.model)
        return list(dict.fromkeys(names))

    def text_models(self, method: str) -> list[str]:
        return self.fusion.models if method == "fusion" else [getattr(self, METHODS[method][0]).model]

    def scoring(self, method: str) -> str:
        """As JSON, only the settings that change this method's scores, so that no other edit runs its models."""
        group, kinds = METHODS[method]
        used: dict[str, Any] = {"precision": True}
        if method != "fusion":
            used[group] = True
        if method == "cosine_markers":
            used["mentions"] = {"markers"}
        if "objects" in kinds:
            used["visual"] = {"min_confidence"}
        return self.model_dump_json(include=used)

    def for_demo(self) -> Self:
        """With small models in place of fusion's defaults."""
        if self.fusion.models != Fusion().models:
            return self
        small = SMALL_FUSION.model_dump(include={"choice_model", "entailment_model"})
        return self.model_copy(update={"fusion": self.fusion.model_copy(update=small)})
