"""Fits fusion's coefficients on one dev file. The shipped ones are made by this command."""

import sys
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from vidcause.errors import UserError, describe
from vidcause.files import write_json
from vidcause.models import fetch_model
from vidcause.progress import start_logging
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.methods.fusion.coefficients import MIN_DEV_CLIPS, Coefficients, fit_coefficients
from vidcause.whyact.methods.fusion.method import Fusion


def main() -> None:
    parser = ArgumentParser(description="Fit fusion's coefficients on a dev.json.")
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    for name in ("choice_model", "entailment_model", "sentence_model"):
        parser.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS)
    options = vars(parser.parse_args())
    dev, out = options.pop("dev"), options.pop("out")
    start_logging()
    try:
        write_json(out, refit(Fusion(options), dev).model_dump())
    except (UserError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")


def refit(method: Fusion, dev: Path) -> Coefficients:
    labelled = read_annotations(dev)
    if len(labelled.clips) < MIN_DEV_CLIPS:
        raise UserError(f"{dev} has {len(labelled.clips)} clips, and a fit needs {MIN_DEV_CLIPS} at least.")
    models = list(map(fetch_model, method.model_names))
    return fit_coefficients(labelled, measure(method, labelled.clips, Context(models)), models)


if __name__ == "__main__":
    main()
