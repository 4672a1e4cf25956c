"""Scores the predictions against the test answers, which no other job reads."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from vidcause import job
from vidcause.errors import reason_kind
from vidcause.files import read_json, write_json
from vidcause.progress import log
from vidcause.whyact.clip import Decision, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.metric import MEASURES, calibration, evaluate
from vidcause.whyact.predictions import read_predictions
from vidcause.whyact.settings import METHODS
from vidcause.whyact.visual.descriptions import read_manifests


def measure(method: str, truth: Labelled, predictions: dict[str, Decision]) -> dict[str, Any]:
    """On the clips that the method could predict."""
    truth = truth.subset([clip.clip_id in predictions for clip in truth.clips])
    if not truth.clips:
        return dict.fromkeys(MEASURES) | {"interval": None, "clips": 0, "actions": {}}
    ordered = [predictions[clip.clip_id] for clip in truth.clips]
    figures = evaluate(truth, ordered)
    return figures | {"calibration": calibration(truth, ordered)} if method.startswith("fusion") else figures


def with_video(truth: Labelled, predicted: dict[str, dict[str, Decision]], manifests: list[Path]) -> dict[str, Any]:
    """Every method on the same clips: those that all the visual methods could see."""
    seen, missing = read_manifests(manifests)
    shared = truth.subset([clip.clip_id in seen for clip in truth.clips])
    lost = [clip for clip in truth.clips if clip.clip_id not in seen]
    log.info("%d test clips have video, and %d are missing it", len(shared.clips), len(lost))
    return {
        "clips": len(shared.clips),
        "missing_clips": len(lost),
        "missing_videos": len({clip.video_id for clip in lost}),
        "missing_reasons": Counter(reason_kind(missing[clip.clip_id]) for clip in lost),
        "methods": {method: measure(method, shared, found) for method, found in predicted.items()},
    }


def main(
    study: Path,
    answers: Path,
    predictions: Path,
    fitted: Path,
    descriptions: list[Path],
    dataset: str,
    methods: list[str],
    out: Path,
) -> None:
    clips = ClipSet.read(study)
    truth = Labelled(clips.test, [np.array(answer) for answer in read_json(answers)])
    found, facts = read_predictions(predictions), read_json(fitted)
    predicted = {method: found.get(method, {}) for method in (*methods, *found)}
    figures = {method: measure(method, truth, each) | facts.get(method, {}) for method, each in predicted.items()}
    for method, row in figures.items():
        row["needs_video"] = bool(METHODS.get(method, ("", ()))[1])
        if row["clips"]:
            shown = "  ".join(f"{name} {100 * row[name]:5.2f}" for name in MEASURES)
            log.info("%-22s %s  (%d test clips, %s)", method, shown, row["clips"], dataset)
    metrics = {
        "dataset": dataset,
        "default_method": methods[0],
        "clips": {"dev": len(clips.dev.clips), "test": len(clips.test), "mined": len(clips.mined)},
        "methods": figures,
        "with_video": with_video(truth, predicted, descriptions) if descriptions else None,
    }
    write_json(out, metrics)


if __name__ == "__main__":
    job.run(main)
