"""Reasons for clips outside a workflow, with no annotations: the default method, as the rules run it."""

from collections.abc import Sequence
from dataclasses import replace

from vidcause.models import fetch_model
from vidcause.whyact.clip import Clip, Decision, Labelled
from vidcause.whyact.methods.fusion.coefficients import ready_made
from vidcause.whyact.methods.fusion.regression import predict
from vidcause.whyact.methods.fusion.signals import measure_signals
from vidcause.whyact.settings import Fusion


def predict_reasons(clips: Sequence[Clip], settings: Fusion | None = None, precision: str = "auto") -> list[Decision]:
    """For each of `clip.labels`, its calibrated probability (`scores`) and whether it is predicted (`chosen`)."""
    if not clips:
        return []
    settings = settings or Fusion()
    models = [fetch_model(name) for name in settings.models]
    coefficients = ready_made(models, dev_clips=0, file=settings.coefficients)
    assert coefficients is not None  # with no dev clip there are some, or an error
    signals = {str(index): rows for index, rows in enumerate(measure_signals(clips, models, precision))}
    numbered = [replace(clip, clip_id=str(index)) for index, clip in enumerate(clips)]
    return predict(coefficients.regressions, Labelled([], []), numbered, signals, settings.accuracy_weight)
