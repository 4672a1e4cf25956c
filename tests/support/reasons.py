from pathlib import Path

import pandas as pd

from vidcause.files import read_json, write_json
from vidcause.models import fetch_model, model_slug
from vidcause.planning.reasons import FOLDER, all_settings, scoring_settings
from vidcause.plugins import folder_name
from vidcause.whyact.clipset import GATHERED
from vidcause.whyact.jobs import evaluate_reasons, gather_clips, predict_reasons, score_reasons


def model_files(method):
    files = [Path(f"results/models/{model_slug(name)}.json") for name in method.model_names]
    for name, file in zip(method.model_names, files, strict=True):
        write_json(file, fetch_model(name).model_dump())
    return files


def run_reason_jobs(settings, annotations=None, mined=None):
    """What the rules do for WhyAct's text methods, in this process. Gives the predictions and the metrics."""
    answers, fitted, metrics = (FOLDER / f"{name}.json" for name in ("test_answers", "fitted", "metrics"))
    predictions, scores, models = FOLDER / "predictions.parquet", [], []
    labels = [annotations / "dev.json", annotations / "test.json"] if annotations else []
    gather_clips.main(labels, GATHERED, answers, mined)
    for name in settings.scored_methods:
        method = settings.method(name)
        scores.append(FOLDER / f"scores/{folder_name(name)}.parquet")
        models += (own := model_files(method))
        shared = settings.precision, settings.mentions.markers, 0
        score_reasons.main(folder_name(name), scoring_settings(method), GATHERED, own, [], *shared, scores[-1])
    predict_reasons.main(all_settings(settings), GATHERED, scores, models, predictions, fitted)
    evaluate_reasons.main(GATHERED, answers, predictions, fitted, [], "user", list(settings.methods), metrics)
    return pd.read_parquet(predictions), read_json(metrics)
