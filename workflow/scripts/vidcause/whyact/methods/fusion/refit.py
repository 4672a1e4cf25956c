"""Fits fusion's coefficients on one dev file. The shipped ones are made by this command."""

from pathlib import Path

from vidcause import job
from vidcause.errors import UserError
from vidcause.files import write_json
from vidcause.models import fetch_model
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.methods.fusion.coefficients import MIN_DEV_CLIPS, fit_coefficients
from vidcause.whyact.methods.fusion.signals import measure_signals
from vidcause.whyact.settings import Fusion


def main(
    dev: Path,
    out: Path,
    choice_model: str = Fusion().choice_model,
    entailment_model: str = Fusion().entailment_model,
    sentence_model: str = Fusion().sentence_model,
) -> None:
    """Fit fusion's coefficients on a dev.json."""
    labelled = read_annotations(dev)
    if len(labelled.clips) < MIN_DEV_CLIPS:
        raise UserError(f"{dev} has {len(labelled.clips)} clips, and a fit needs {MIN_DEV_CLIPS} at least.")
    models = [fetch_model(name) for name in (choice_model, entailment_model, sentence_model)]
    ids = [clip.clip_id for clip in labelled.clips]
    signals = dict(zip(ids, measure_signals(labelled.clips, models), strict=True))
    write_json(out, fit_coefficients(labelled, signals, models).model_dump())


if __name__ == "__main__":
    job.run(main)
