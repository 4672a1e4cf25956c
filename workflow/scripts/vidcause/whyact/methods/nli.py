"""Whether the transcript, or what the video shows, entails each reason (section 4.2.2)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from vidcause import settings
from vidcause.whyact.clip import Clip, Passage
from vidcause.whyact.methods.base import Context, Printed, ReasonMethod


class Nli(ReasonMethod):
    about = "Entailment by the transcript"
    printed = Printed(0.6841, 0.4078)
    section = "nli"
    wants_gpu = True

    class Settings(settings.Settings):
        model: str = "facebook/bart-large-mnli"
        """An entailment model."""
        window_words: int | None = Field(None, ge=1)
        """Read this many words on each side of the verb. `null` is the whole transcript."""

    @property
    def model_names(self) -> list[str]:
        return [self.settings.model]

    def premise(self, clip: Clip, context: Context) -> Passage:
        if not self.sees:
            return clip.passage(self.settings.window_words)
        sight = context.sights[clip.clip_id]
        objects = [", ".join(sight.objects) + "."] if sight.objects else []
        return Passage("", "", " ".join([*objects, *sight.captions]) or "Nothing is seen.")

    def score(self, clips: Sequence[Clip], context: Context) -> list[np.ndarray]:
        from vidcause.whyact.networks.entailment import Entailer

        premises = [self.premise(clip, context) for clip in clips]
        return Entailer(context.models[0], context.precision).judge(clips, premises)


class NliObjects(Nli):
    about = "Entailment by the objects seen"
    printed = Printed(0.5449, 0.3679)
    sees = ("objects",)


class NliCaptions(Nli):
    about = "Entailment by captions of the video"
    printed = Printed(0.4918, 0.3740)
    sees = ("captions",)


class NliObjectsCaptions(Nli):
    about = "Entailment by objects and captions"
    printed = Printed(0.3693, 0.3911)
    sees = ("objects", "captions")
