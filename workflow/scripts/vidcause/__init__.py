"""Turn web videos into causal knowledge: what changed, and why someone acted."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vidcause.api.changes import Change, Moment, locate, locate_each
    from vidcause.api.contact_sheet import save_contact_sheet
    from vidcause.api.evaluation import evaluate
    from vidcause.api.finding import find
    from vidcause.api.fitting import Fitted, fit
    from vidcause.api.loaders import (
        load_clips,
        load_features,
        load_metrics,
        load_occurrences,
        load_predictions,
        load_reason_groups,
        load_reasons,
        load_scores,
        load_statements,
        load_timeline,
        load_videos,
    )
    from vidcause.api.reasons import Explanation, Reason, why
    from vidcause.changeit.methods.base import ChangeMethod, Checkpoint, Example, NotApplicable, Scores, TrainingSet
    from vidcause.changeit.search import Hit
    from vidcause.corpus.filters import Filter, Footage
    from vidcause.errors import UserError
    from vidcause.media.encoders.base import Encoder
    from vidcause.media.geometry import Geometry
    from vidcause.settings import Settings
    from vidcause.whyact.clip import Clip
    from vidcause.whyact.explain import predict_reasons
    from vidcause.whyact.methods.base import ReasonMethod
    from vidcause.whyact.statements.statement import Statement

__all__ = [
    "Change",
    "ChangeMethod",
    "Checkpoint",
    "Clip",
    "Encoder",
    "Example",
    "Explanation",
    "Filter",
    "Fitted",
    "Footage",
    "Geometry",
    "Hit",
    "Moment",
    "NotApplicable",
    "Reason",
    "ReasonMethod",
    "Scores",
    "Settings",
    "Statement",
    "TrainingSet",
    "UserError",
    "evaluate",
    "find",
    "fit",
    "load_clips",
    "load_features",
    "load_metrics",
    "load_occurrences",
    "load_predictions",
    "load_reason_groups",
    "load_reasons",
    "load_scores",
    "load_statements",
    "load_timeline",
    "load_videos",
    "locate",
    "locate_each",
    "predict_reasons",
    "save_contact_sheet",
    "why",
]
_MODULES = (
    "errors",
    "whyact.statements.statement",
    "whyact.methods.base",
    "whyact.explain",
    "settings",
    "corpus.filters",
    "changeit.methods.base",
    "media.encoders.base",
    "api.loaders",
    "api.evaluation",
    "api.fitting",
    "api.finding",
    "api.contact_sheet",
    "api.changes",
    "api.reasons",
)  # the lightest first

# ONNX Runtime reports to Microsoft unless this is set before anything imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Every job and command imports this package, so the API is imported on first use. Type checkers see the names above.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'vidcause' has no attribute '{name}'")
        modules = (import_module(f"vidcause.{module}") for module in _MODULES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
