"""T5, fine-tuned to fill in "I clean because ___"."""

from collections.abc import Sequence

import numpy as np

from vidcause.whyact.clip import Clip
from vidcause.whyact.methods.base import Context, Printed, ReasonMethod
from vidcause.whyact.methods.fill_blank.settings import FineTuning


class FillBlank(ReasonMethod):
    about = "T5 fills in “because …”"
    printed = Printed(0.4404, 0.4359)
    section = "fill_blank"
    learns = wants_gpu = True
    Settings = FineTuning

    @property
    def model_names(self) -> list[str]:
        return [self.settings.model]

    def score(self, clips: Sequence[Clip], context: Context) -> list[np.ndarray]:
        from vidcause.whyact.methods.fill_blank.network import BlankFiller

        features = {clip_id: str(sight.features) for clip_id, sight in context.sights.items()}
        [model] = context.models
        network = BlankFiller(model, context.precision, self.settings, context.unlabelled, context.dev, features)
        return network.ask([network.question(clip, clip.reasons) for clip in clips])


class FillBlankVideo(FillBlank):
    about = "T5 fills in “because …”, with the video"
    printed = Printed(0.3260, 0.4111)
    sees = ("features",)
