"""The ways to tell which of an action's candidate reasons a clip gives (sections 4 and 5 of the paper)."""

from vidcause.plugins import Registry
from vidcause.whyact.methods.base import ReasonMethod

METHODS = Registry(
    "method",
    ReasonMethod,
    __name__,
    {
        "fusion": "fusion.method:Fusion",
        "cosine": "cosine:Cosine",
        "cosine_markers": "cosine:CosineMarkers",
        "nli": "nli:Nli",
        "nli_objects": "nli:NliObjects",
        "nli_captions": "nli:NliCaptions",
        "nli_objects_captions": "nli:NliObjectsCaptions",
        "fill_blank": "fill_blank.method:FillBlank",
        "fill_blank_video": "fill_blank.method:FillBlankVideo",
        "most_frequent": "baselines:MostFrequent",
        "all_reasons": "baselines:AllReasons",
    },
)
