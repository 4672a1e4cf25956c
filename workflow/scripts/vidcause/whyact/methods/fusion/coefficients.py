"""Where a run's regressions come from: a file that the config names, its own dev set, or the shipped files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from vidcause.errors import UserError, first_problem
from vidcause.files import read_text
from vidcause.models import Model
from vidcause.progress import log
from vidcause.whyact.clip import Labelled, Signals
from vidcause.whyact.methods.fusion import FEATURES_VERSION
from vidcause.whyact.methods.fusion.features import LANGUAGE_MODEL
from vidcause.whyact.methods.fusion.regression import Regressions, fit
from vidcause.whyact.methods.fusion.support import Support, fit_support

SHIPPED = Path(__file__).parent / "shipped"
GOOD_DEV_CLIPS = 100  # with fewer, the shipped coefficients are used if they suit the models
MIN_DEV_CLIPS = 20


class Coefficients(BaseModel, frozen=True):
    version: int
    models: list[str]
    revisions: list[str]
    dev_clips: int
    regressions: Regressions
    support: Support | None = None  # files that were fitted by release 0.1 lack it

    def suit(self, models: Sequence[Model]) -> bool:
        """A model is the same if its name is, or its weights are: it may have been copied to a folder."""
        known = zip(models, self.models, self.revisions, strict=False)
        same = [model.name == name or model.revision == revision for model, name, revision in known]
        is_portable = LANGUAGE_MODEL not in self.regressions.unseen  # that weight holds for one run's model only
        return self.version == FEATURES_VERSION and is_portable and same == [True] * len(models)


def fit_coefficients(dev: Labelled, signals: Mapping[str, Signals], models: Sequence[Model]) -> Coefficients:
    return Coefficients(
        version=FEATURES_VERSION,
        models=[model.name for model in models],
        revisions=[model.revision for model in models],
        dev_clips=len(dev.clips),
        regressions=fit(dev, signals),
        support=fit_support(dev, signals),
    )


def read_coefficients(path: Path) -> Coefficients:
    try:
        return Coefficients.model_validate_json(read_text(path))
    except ValidationError as error:
        raise UserError(f"{path} is not a file of fusion coefficients ({first_problem(error)}).") from None


def ready_made(models: Sequence[Model], dev_clips: int, file: Path | None = None) -> Coefficients | None:
    """The coefficients to use, or None if they are to be fitted on dev."""
    if file:
        if not (found := read_coefficients(file)).suit(models):
            raise UserError(f"{file} was fitted by another version or for other models: {', '.join(found.models)}.")
        if not found.support:
            log.warning("%s is from release 0.1, so a reason is chosen even where none fits. Fit it again.", file)
        return found
    if dev_clips >= GOOD_DEV_CLIPS:
        return None
    shipped = (read_coefficients(path) for path in sorted(SHIPPED.glob("*.json")))
    suitable = next((found for found in shipped if found.suit(models)), None)
    if not suitable and dev_clips < MIN_DEV_CLIPS:
        raise UserError(
            f"No shipped coefficients suit the models {', '.join(model.name for model in models)}, and {dev_clips} dev "
            f"clips are too few to fit any ({MIN_DEV_CLIPS} at least).\nFit them on the published dev set with "
            "`python -m vidcause.whyact.methods.fusion.refit`, and name the file in `whyact.fusion.coefficients`."
        )
    return suitable
