"""Fits one method to a category and applies it to every kept video."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from vidcause.changeit.dataset import kept_videos, load_features, training_rows
from vidcause.changeit.methods.base import ChangeMethod, NotApplicable, Scores, TrainingSet, Weights, checkpoints
from vidcause.changeit.metrics import match_annotations, precision
from vidcause.changeit.options import MethodOptions
from vidcause.changeit.ordering import best_triple
from vidcause.changeit.predict import Prediction, predict
from vidcause.changeit.weights import write_weights
from vidcause.files import write_json
from vidcause.models import read_model
from vidcause.progress import Progress, log
from vidcause.tables.parquet import write_table

Probe = list[tuple[np.ndarray, np.ndarray]]  # features and true labels


def fit(
    method: ChangeMethod, data: TrainingSet, seed: int, probe: Probe, progress: Progress
) -> tuple[Weights, list[dict[str, Any]]]:
    """The last checkpoint, and a row for each epoch. The probe adds figures to those rows and changes nothing else."""
    curve = []
    for epoch, checkpoint in enumerate(checkpoints(method, data, seed), 1):
        curve.append({"seed": seed, "epoch": epoch, **checkpoint.losses})
        if probe:
            weights = checkpoint.weights()
            seconds = [best_triple(method.score(weights, features).log_scores) for features, _ in probe]
            state, action = precision([labels for _, labels in probe], seconds)
            curve[-1] |= {"test_state_precision": state, "test_action_precision": action}
        progress.advance()
    return checkpoint.weights(), curve


def seconds_table(video_ids: pd.Series, scores: list[Scores]) -> pd.DataFrame:
    lengths = [len(video.labels) for video in scores]
    table = pd.DataFrame({"video_id": video_ids.repeat(lengths).array})
    table["time_s"] = np.concatenate([np.arange(length, dtype=np.int32) for length in lengths])
    table[["initial", "action", "end"]] = np.exp(np.concatenate([v.log_scores for v in scores]), dtype=np.float32)
    table["label"] = np.concatenate([video.labels for video in scores]).astype(np.int8)
    return table


def main(
    videos: Path, relevance: Path, guides: Path, models: list[Path], options: MethodOptions, predictions: Path
) -> None:
    """Beside `predictions`, it writes seconds.parquet, weights.safetensors and training.json."""
    name, out = options.name, predictions.parent
    method, table, scored = options.method(), kept_videos(videos), pd.read_parquet(relevance)
    features, rows = load_features(table), training_rows(table, scored, options.training)
    data = TrainingSet(
        videos=[features[row] for row in rows],
        guides=load_file(guides),
        weights=scored.weight.to_numpy()[rows] if options.training.noise_weighting else np.ones(len(rows)),
        copies=[load_features(table.iloc[rows], copy + 1) for copy in range(options.copies)],
        noise_weighting=options.training.noise_weighting,
    )
    truth, _ = match_annotations(options.annotations, table)
    probe = [(video, truth[key]) for key, video in zip(table.video_id, features, strict=True) if key in truth]

    seeds = range(options.training.seeds if method.seeded else 1)
    progress = Progress(f"{videos.parent.name}, {name}", len(seeds) * method.epochs, "epoch")
    runs, skipped = [], None
    try:
        if table.empty:
            raise NotApplicable("no video can be used")
        runs = [fit(method, data, seed, probe, progress) for seed in seeds]
    except NotApplicable as reason:
        skipped = str(reason)
        log.warning("%s: `%s` does not run, since %s.", videos.parent.name, name, skipped)

    answered, seconds = [], []
    for seed, (weights, _) in enumerate(runs):
        scores = [method.score(weights, video) for video in features]
        answers = zip(table.video_id, map(predict, scores), strict=True)
        answered += [{"method": name, "seed": seed, "video_id": key, **asdict(answer)} for key, answer in answers]
        seconds.append(seconds_table(table.video_id, scores).assign(seed=np.int8(seed)))
    columns = ["method", "seed", "video_id", *(field.name for field in fields(Prediction))]
    write_table(predictions, pd.DataFrame(answered, columns=columns))
    write_table(out / "seconds.parquet", pd.concat(seconds) if seconds else pd.DataFrame())
    encoders = list(map(read_model, models))
    write_weights(out / "weights.safetensors", name, options.settings, encoders, [weights for weights, _ in runs])
    curve = [row for _, epochs in runs for row in epochs]
    about = {"skipped": skipped, "finds_action": method.finds_action, "training_videos": len(rows), "curve": curve}
    write_json(out / "training.json", about)
