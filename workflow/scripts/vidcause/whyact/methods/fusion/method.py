"""The default method: three zero-shot signals and the dev frequencies, joined by logistic regression."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Self

from pydantic import Field

from vidcause import settings
from vidcause.models import Model
from vidcause.progress import log
from vidcause.whyact.clip import Clip, Decision, Labelled, Signals
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.base import Context, Outcome, ReasonMethod
from vidcause.whyact.methods.fusion.validation import by_action, by_video, held_out
from vidcause.whyact.metric import evaluate
from vidcause.whyact.statements.signal import choose_reasons

UNSEEN_ACTION, NEW_LIST = "fusion_unseen_action", "fusion_new_list"
SMALL_MODELS = {"choice_model": "google/flan-t5-small", "entailment_model": "cross-encoder/nli-MiniLM2-L6-H768"}


class Fusion(ReasonMethod):
    about = "Several text models in one regression"
    variants: ClassVar[Mapping[str, str]] = {
        UNSEEN_ACTION: "Fusion, with no labelled clip of the action",
        NEW_LIST: "The same, and no reason where none fits what was said, as on a sheet of your own",
    }
    version = 2
    gives_probabilities = asks_language_model = wants_gpu = True
    needs_labels = False
    decision_settings = ("coefficients", "accuracy_weight")

    class Settings(settings.Settings):
        choice_model: str = "google/flan-t5-base"
        """The FLAN-T5 model that answers a multiple-choice question about the transcript."""
        entailment_model: str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
        """The model that judges whether the words around the verb entail each reason."""
        sentence_model: str = "sentence-transformers/all-MiniLM-L6-v2"
        """The model that compares the transcript with each reason."""
        coefficients: settings.Location | None = None
        """A file of coefficients to use as they are. Unset, they are fitted on dev, or else the shipped ones."""
        accuracy_weight: float = Field(0.5, ge=0)
        """Each clip gets the set with the best expected F1 plus this much of its accuracy. More gives fewer reasons."""

    @property
    def model_names(self) -> list[str]:
        return [self.settings.choice_model, self.settings.entailment_model, self.settings.sentence_model]

    def for_demo(self) -> Self:
        """With small models, unless the user has chosen any."""
        is_default = self.model_names == Fusion().model_names
        return type(self)(self.settings.model_copy(update=SMALL_MODELS)) if is_default else self

    def score(self, clips: Sequence[Clip], context: Context) -> list[Signals]:
        from vidcause.whyact.methods.fusion.coefficients import GOOD_DEV_CLIPS
        from vidcause.whyact.methods.fusion.features import LANGUAGE_MODEL
        from vidcause.whyact.methods.fusion.signals import measure_signals

        signals = measure_signals(clips, context.models, context.precision)
        if not context.chat:
            return signals
        if len(context.dev.clips) < GOOD_DEV_CLIPS:
            log.warning("Fusion leaves out the language model: its weight needs %d dev clips.", GOOD_DEV_CLIPS)
            return signals
        chosen = choose_reasons(context.chat, clips)
        return [{**own, LANGUAGE_MODEL: row} for own, row in zip(signals, chosen, strict=True)]

    def decide(self, clips: ClipSet, signals: Mapping[str, Signals], models: Sequence[Model]) -> Outcome:
        from vidcause.whyact.methods.fusion.coefficients import MIN_DEV_CLIPS, fit_coefficients, ready_made
        from vidcause.whyact.methods.fusion.regression import predict
        from vidcause.whyact.methods.fusion.support import checked

        dev, file, weight = clips.dev, self.settings.coefficients, self.settings.accuracy_weight
        given = ready_made(models, len(dev.clips), file)

        def from_part(part: Labelled, wanted: Sequence[Clip], check: bool = True) -> list[Decision]:
            fitted = given or fit_coefficients(part, signals, models)
            decisions = predict(fitted.regressions, part, wanted, signals, weight)
            return checked(fitted.support, part, wanted, signals, decisions) if check and fitted.support else decisions

        def can_withhold(group: Callable[[Clip], str]) -> bool:
            """Whether dev, less its largest group, is still enough to fit on."""
            largest = max(Counter(map(group, dev.clips)).values(), default=0)
            return bool(given) or len(dev.clips) - largest >= MIN_DEV_CLIPS

        facts: dict[str, Any] = {
            "coefficients_from": "file" if file else "shipped" if given else "dev",
            "coefficients": (given or fit_coefficients(dev, signals, models)).model_dump(),
            "dev_clips": len(dev.clips),
        }
        if dev.clips and can_withhold(by_video):
            facts["dev_cross_validation"] = evaluate(dev, held_out(from_part, dev, dev.clips, by_video), actions=False)
        variants = {}
        if clips.test and can_withhold(by_action):
            variants[UNSEEN_ACTION] = held_out(partial(from_part, check=False), dev, clips.test, by_action)
            variants[NEW_LIST] = held_out(from_part, dev, clips.test, by_action)
        return Outcome(from_part(dev, clips.predicted), facts, variants)
