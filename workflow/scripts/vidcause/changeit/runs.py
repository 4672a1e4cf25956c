"""Runs a method on one category of the workflow, with each seed and fold, and writes its folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from safetensors.numpy import load_file

from vidcause import trace
from vidcause.changeit import folds
from vidcause.changeit.dataset import load_features, match_labels, training_rows
from vidcause.changeit.evaluation.outcomes import precision
from vidcause.changeit.holdout.reuploads import group_copies
from vidcause.changeit.labels import Labels, read_category_labels
from vidcause.changeit.methods.base import ChangeMethod, NotApplicable, Weights, checkpoints, fit_weights
from vidcause.changeit.options import METHOD_FILES, MethodOptions
from vidcause.changeit.predict import predict
from vidcause.changeit.training import Answers, Material, apply, joined
from vidcause.changeit.weights import write_weights
from vidcause.errors import UserError
from vidcause.files import write_json
from vidcause.models import Model
from vidcause.progress import Progress, log
from vidcause.tables.parquet import write_table


class LoadedCategory:
    """Its features are read once, for any number of methods that share `training`, `copies` and the labels."""

    def __init__(self, videos: Path, relevance: Path, guides: Path, options: MethodOptions) -> None:
        self.name, listed = videos.parent.name, pd.read_parquet(videos)
        table = listed[listed.status == "kept"].reset_index(drop=True)
        examples, self.unused = match_labels(options.examples, listed)
        self.truth, _ = match_labels(read_category_labels(options.annotations, self.name), listed)
        # Copies of one recording must not teach each other.
        self.groups = group_copies(table[table.video_id.isin(list(self.truth))]) if options.cross_validation else {}
        _refuse_scored(self.name, examples, table)

        scored = pd.read_parquet(relevance)
        taught = table.key.isin(table.key[table.video_id.isin(list(examples))])  # under any name
        rows = training_rows(table.assign(held_out=table.held_out | taught), scored, options.training)
        teachers = [*examples, *(self.truth if options.cross_validation else ())]
        copied = table[table.index.isin(rows) | table.video_id.isin(teachers)]
        self.material = Material(
            features=dict(zip(table.video_id, load_features(table), strict=True)),
            pool=dict(zip(table.video_id.iloc[rows], scored.weight.iloc[rows], strict=True)),
            examples=examples,
            guides=load_file(guides),
            copies=[
                dict(zip(copied.video_id, load_features(copied, n + 1), strict=True)) for n in range(options.copies)
            ],
            noise_weighting=options.training.noise_weighting,
        )

    def run(self, options: MethodOptions, models: list[Model], out: Path) -> list[Path]:
        """Returns the files that it has written."""
        method, rounds = options.method(), []
        if options.cross_validation and self.truth:
            rounds = folds.rounds(self.truth, self.groups, options.cross_validation)
        seeds = range(options.training.seeds if method.seeded else 1)
        progress = Progress(f"{self.name}, {options.name}", len(seeds) * (1 + len(rounds)) * method.epochs, "epoch")
        about: dict[str, Any] = {
            "skipped": None,
            "finds_action": method.finds_action,
            "training_videos": 0,
            "curve": [],
        }
        models_of_seeds, runs = [], []
        try:
            if not self.material.features:
                raise NotApplicable("no video can be used")
            for seed in seeds:
                whole = self._taught_by(list(self.truth) if rounds else [])
                weights, curve = _fit(method, whole, seed, {} if rounds else self.truth, progress)
                models_of_seeds.append(weights)
                about["curve"] += curve
                about["training_videos"] = len(whole.pool.keys() | whole.examples.keys())
                runs += self._answers(method, weights, seed, rounds, progress)
        except NotApplicable as reason:
            about |= {"skipped": str(reason), "curve": []}
            models_of_seeds, runs = [], []
            log.warning("%s: `%s` does not run, since %s.", self.name, options.name, reason)

        answers = joined(run.labelled(options.name, n) for n, run in enumerate(runs or [apply(method, {}, {}, {})]))
        paths = [trace.makes(out / name) for name in METHOD_FILES]
        for path, table in zip(paths, answers, strict=False):
            write_table(path, table)
        write_weights(paths[3], options.name, options.settings, models, models_of_seeds)
        write_json(paths[4], about | {"examples": len(self.material.examples), "unused_examples": self.unused})
        return paths

    def first_answers(self, options: MethodOptions) -> Answers:
        """What `run` gives the videos without annotations at its first seed. It writes nothing."""
        method, material = options.method(), self._taught_by(list(self.truth) if options.cross_validation else [])
        weights = fit_weights(method, material.training_set(method))
        return apply(method, weights, material.features, self.material.examples)

    def _taught_by(self, names: list[str]) -> Material:
        return replace(self.material, examples={**self.material.examples, **{name: self.truth[name] for name in names}})

    def _answers(
        self, method: ChangeMethod, weights: Weights, seed: int, rounds: list[folds.Round], progress: Progress
    ) -> list[Answers]:
        """For each repeat. In cross-validation, `weights` have seen every annotation, and answer for no such video."""
        features = self.material.features
        others = {name: video for name, video in features.items() if not (rounds and name in self.truth)}
        shared = apply(method, weights, others, self.material.examples)
        repeats = [[shared] for _ in (rounds[0].scored if rounds else [()])]
        for turn in rounds:
            try:
                learnt, _ = _fit(method, self._taught_by(turn.teachers), seed, {}, progress)
            except NotApplicable as reason:
                raise NotApplicable(f"in one fold {reason}") from None
            for repeat, names in zip(repeats, turn.scored, strict=True):
                repeat.append(apply(method, learnt, {name: features[name] for name in names}, {}))
        return list(map(joined, repeats))


def _fit(
    method: ChangeMethod, material: Material, seed: int, probe: Mapping[str, Labels], progress: Progress
) -> tuple[Weights, list[dict[str, Any]]]:
    """The last checkpoint, and a row for each epoch. The probe adds figures to those rows and changes nothing else."""
    curve: list[dict[str, Any]] = []
    for epoch, checkpoint in enumerate(checkpoints(method, material.training_set(method), seed), 1):
        curve.append({"seed": seed, "epoch": epoch, **checkpoint.losses})
        if probe:
            weights = checkpoint.weights()
            answers = (predict(method.score(weights, material.features[name])) for name in probe)
            seconds = [(answer.initial_s, answer.action_s, answer.end_s) for answer in answers]
            state, action = precision(list(probe.values()), seconds)
            curve[-1] |= {"test_state_precision": state, "test_action_precision": action}
        progress.advance()
    return checkpoint.weights(), curve


def _refuse_scored(category: str, examples: Mapping[str, Labels], table: pd.DataFrame) -> None:
    """An example that another category annotates still teaches here, since categories share no model."""
    for name, why in zip(table.video_id, table.held_out_as, strict=True):
        if name in examples and isinstance(why, str) and ("/" not in why or f" {category}/" in why):
            raise UserError(
                f"{examples[name].where}: the example '{name}' is {why}. Examples teach and annotations score, "
                "so remove one. To do both, use `changeit.cross_validation`."
            )
