"""Turns scores into decisions for the test and mined clips. Of the labels, it is given only dev's."""

from pathlib import Path
from typing import Any

from vidcause.errors import UserError
from vidcause.files import write_json
from vidcause.models import read_model
from vidcause.plugins import method_name
from vidcause.tables.parquet import write_table
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.predictions import Decided, as_table
from vidcause.whyact.score_files import read_scores


def main(
    settings: dict[str, dict[str, Any]],
    clips: Path,
    scores: list[Path],
    models: list[Path],
    predictions: Path,
    fitted: Path,
) -> None:
    """`settings` has each method to run, by name. `fitted` says, for each row of the metrics, whose it is."""
    every_clip, files = ClipSet.read(clips), {method_name(file.stem): file for file in scores}
    fetched = {model.name: model for model in map(read_model, models)}
    decided: Decided = {}
    facts = {}
    for name, values in settings.items():
        method = METHODS[name](values)
        if method.needs_labels and not (every_clip.dev.clips or every_clip.test):
            continue
        if name in files:
            signals = read_scores(files[name])
        else:
            signals = measure(method, every_clip.clips, Context(dev=every_clip.dev))
        scored = every_clip.having(signals)
        outcome = method.decide(scored, signals, [fetched[model] for model in method.model_names])
        if len(outcome.decisions) != len(scored.predicted):
            raise UserError(f"'{name}' gave {len(outcome.decisions)} decisions for {len(scored.predicted)} clips.")
        decided[name] = list(zip(scored.predicted, outcome.decisions, strict=True))
        facts[name] = outcome.facts | {"method": name}
        for variant, decisions in outcome.variants.items():
            decided[variant] = list(zip(scored.test, decisions, strict=True))
            facts[variant] = {"method": name}
    write_table(predictions, as_table(decided, every_clip.test))
    write_json(fitted, facts)
