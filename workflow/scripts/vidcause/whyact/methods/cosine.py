"""Each reason's similarity to the transcript (section 4.2.1)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from vidcause import settings
from vidcause.whyact.clip import Clip, Passage
from vidcause.whyact.methods.base import Context, Printed, ReasonMethod
from vidcause.whyact.mining.mentions import find_markers


class Cosine(ReasonMethod):
    about = "Similarity to the transcript"
    printed = Printed(0.5770, 0.3764)
    section = "cosine"
    wants_gpu = True

    class Settings(settings.Settings):
        model: str = "sentence-transformers/all-MiniLM-L6-v2"
        """A sentence encoder."""
        marker_characters: int = Field(100, ge=1)
        """`cosine_markers` reads this much on each side of the first causal marker."""

    @property
    def model_names(self) -> list[str]:
        return [self.settings.model]

    def passage(self, clip: Clip, context: Context) -> Passage:
        return clip.passage()

    def score(self, clips: Sequence[Clip], context: Context) -> list[np.ndarray]:
        from vidcause.whyact.networks.similarity import Embedder

        passages = [self.passage(clip, context) for clip in clips]
        return Embedder(context.models[0], context.precision).compare(clips, passages)


class CosineMarkers(Cosine):
    about = "Similarity to the words near a marker"
    printed = Printed(0.5085, 0.3973)

    def passage(self, clip: Clip, context: Context) -> Passage:
        """The text on each side of the first causal marker, or all of it if there is none."""
        words, characters = str(clip.passage()).split(), self.settings.marker_characters
        if not (found := find_markers(words, context.markers)):
            return clip.passage()
        first, stop = found[0].first, found[0].last + 1
        before, marker, after = (" ".join(part) for part in (words[:first], words[first:stop], words[stop:]))
        return Passage(before[-characters:], marker, after[:characters])
