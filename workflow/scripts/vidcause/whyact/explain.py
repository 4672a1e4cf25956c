"""Reasons for clips outside a workflow, by the same method and models as in the rules."""

from collections.abc import Sequence
from dataclasses import replace

from vidcause.errors import UserError
from vidcause.models import fetch_model
from vidcause.whyact.clip import Clip, Decision, Labelled
from vidcause.whyact.clipset import GATHERED, ClipSet
from vidcause.whyact.methods.base import Context, ReasonMethod, measure
from vidcause.whyact.settings import WhyAct


def predict_reasons(clips: Sequence[Clip], settings: WhyAct | None = None, method: str | None = None) -> list[Decision]:
    """For each of `clip.labels`, its score (fusion's are probabilities) and whether it is predicted (`chosen`).

    Without `method`, it is the first in the settings that can work from words alone, or else the usual default.
    One that needs labels takes the dev clips of the last run in the working directory.
    """
    if not clips:
        return []
    settings = settings or WhyAct()
    names = [method] if method else [*settings.methods, *WhyAct().methods]
    name = next((name for name in names if not _obstacle(settings.method(name))), names[0])
    if obstacle := _obstacle(chosen := settings.method(name)):
        raise UserError(f"The method '{name}' {obstacle}.")
    known = ClipSet.read(GATHERED) if chosen.needs_labels else ClipSet(Labelled([], []), [], [], [])
    models = list(map(fetch_model, chosen.model_names))
    context = Context(models, settings.precision, settings.mentions.markers, known.dev, known.unlabelled)
    asked = ClipSet(known.dev, [], [replace(clip, clip_id=str(index)) for index, clip in enumerate(clips)], [])
    return chosen.decide(asked, measure(chosen, asked.clips, context), models).decisions


def _obstacle(method: ReasonMethod) -> str | None:
    if method.sees:
        return "looks at the video, which only the workflow does"
    if method.needs_labels and not (GATHERED.exists() and ClipSet.read(GATHERED).dev.clips):
        return "needs dev clips. Set `whyact.annotations`, and run the workflow in this folder first"
    return None
