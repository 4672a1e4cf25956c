"""Scores the predictions against the test answers, which no other job reads."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from vidcause.errors import reason_kind
from vidcause.files import read_json, write_json
from vidcause.progress import log
from vidcause.whyact.clip import Decision, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.base import ReasonMethod
from vidcause.whyact.metric import MEASURES, calibration, evaluate
from vidcause.whyact.predictions import read_predictions
from vidcause.whyact.visual.descriptions import read_descriptions, unseen_clips

Rows = dict[str, dict[str, Any]]  # by the name of a method, or of one of its variants


def row(name: str, method: type[ReasonMethod], truth: Labelled, decisions: dict[str, Decision]) -> dict[str, Any]:
    """The figures on the clips that the method could predict, and all that the report says about it."""
    about = {
        "about": method.variants.get(name, method.about),
        "trivial": method.is_trivial,
        "printed": None if name in method.variants else method.printed,
        "needs_video": bool(method.sees),
    }
    truth = truth.subset([clip.clip_id in decisions for clip in truth.clips])
    if not truth.clips:
        return dict.fromkeys(MEASURES) | {"interval": None, "clips": 0, "actions": {}} | about
    ordered = [decisions[clip.clip_id] for clip in truth.clips]
    calibrated = {"calibration": calibration(truth, ordered)} if method.gives_probabilities else {}
    return evaluate(truth, ordered) | calibrated | about


def with_video(truth: Labelled, rows_on: Callable[[Labelled], Rows], descriptions: list[Path]) -> dict[str, Any]:
    """Every method on the same clips: those that all the visual methods could see."""
    unseen = unseen_clips(read_descriptions(descriptions))
    shared = truth.subset([clip.clip_id not in unseen for clip in truth.clips])
    lost = [clip for clip in truth.clips if clip.clip_id in unseen]
    log.info("%d test clips have video, and %d are missing it", len(shared.clips), len(lost))
    return {
        "clips": len(shared.clips),
        "missing_clips": len(lost),
        "missing_videos": len({clip.video_id for clip in lost}),
        "missing_reasons": Counter(reason_kind(unseen[clip.clip_id]) for clip in lost),
        "methods": rows_on(shared),
    }


def main(
    clips: Path,
    answers: Path,
    predictions: Path,
    fitted: Path,
    descriptions: list[Path],
    dataset: str,
    methods: list[str],
    out: Path,
) -> None:
    every_clip, decided, facts = ClipSet.read(clips), read_predictions(predictions), read_json(fitted)
    truth = Labelled(every_clip.test, [np.array(answer) for answer in read_json(answers)])

    def rows_on(part: Labelled) -> Rows:
        owners = {name: METHODS[facts[name]["method"]] for name in (*methods, *facts)}
        return {name: row(name, method, part, decided.get(name, {})) for name, method in owners.items()}

    rows = {name: facts[name] | figures for name, figures in rows_on(truth).items()}
    for name, figures in rows.items():
        if figures["clips"]:
            shown = "  ".join(f"{measure} {100 * figures[measure]:5.2f}" for measure in MEASURES)
            log.info("%-22s %s  (%d test clips, %s)", name, shown, figures["clips"], dataset)
    metrics = {
        "dataset": dataset,
        "default_method": methods[0],
        "clips": {"dev": len(every_clip.dev.clips), "test": len(every_clip.test), "mined": len(every_clip.mined)},
        "methods": rows,
        "with_video": with_video(truth, rows_on, descriptions) if descriptions else None,
    }
    write_json(out, metrics)
