"""Turns scores into decisions for the test and mined clips. Of the labels, it is given only dev's."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vidcause import job
from vidcause.files import write_json
from vidcause.models import Model, read_model
from vidcause.tables.parquet import write_table
from vidcause.whyact.clip import Clip, Decision, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.fusion import regression
from vidcause.whyact.methods.fusion.coefficients import MIN_DEV_CLIPS, fit_coefficients, ready_made
from vidcause.whyact.methods.fusion.features import Signals
from vidcause.whyact.methods.fusion.validation import by_action, by_video, held_out
from vidcause.whyact.methods.thresholds import all_reasons, apply_threshold, choose_threshold, most_frequent
from vidcause.whyact.metric import evaluate
from vidcause.whyact.predictions import Decided, as_table
from vidcause.whyact.score_files import read_scores
from vidcause.whyact.settings import Fusion

UNSEEN_ACTION = "fusion_unseen_action"


def by_threshold(method: str, study: ClipSet, scores: Signals) -> tuple[Decided, dict[str, Any]]:
    study = study.having(scores)
    threshold = choose_threshold(study.dev, [scores[clip.clip_id][:, 0] for clip in study.dev.clips])
    pairs = [(clip, apply_threshold(scores[clip.clip_id][:, 0], threshold)) for clip in (*study.test, *study.mined)]
    return {method: pairs}, {"threshold": threshold, "dev_clips": len(study.dev.clips)}


def by_fusion(
    study: ClipSet, signals: Signals, settings: Fusion, models: list[Model]
) -> tuple[Decided, dict[str, Any]]:
    dev, clips = study.dev, [*study.test, *study.mined]
    given = ready_made(models, len(dev.clips), settings.coefficients)
    coefficients = given or fit_coefficients(dev, signals, models)

    def without(rest: Labelled, clips: Sequence[Clip]) -> list[Decision]:
        regressions = given.regressions if given else regression.fit(rest, signals)
        return regression.predict(regressions, rest, clips, signals, settings.accuracy_weight)

    def can_withhold(group: Any) -> bool:
        largest = max(Counter(map(group, dev.clips)).values(), default=0)
        return bool(given) or len(dev.clips) - largest >= MIN_DEV_CLIPS

    found = regression.predict(coefficients.regressions, dev, clips, signals, settings.accuracy_weight)
    decided = {"fusion": list(zip(clips, found, strict=True))}
    if study.test and can_withhold(by_action):
        decided[UNSEEN_ACTION] = list(zip(study.test, held_out(without, dev, study.test, by_action), strict=True))
    source = "file" if settings.coefficients else "shipped" if given else "dev"
    facts = {"coefficients_from": source, "coefficients": coefficients.model_dump(), "dev_clips": len(dev.clips)}
    if dev.clips and can_withhold(by_video):
        facts["dev_cross_validation"] = evaluate(dev, held_out(without, dev, dev.clips, by_video), actions=False)
    return decided, facts


def main(study: Path, scores: list[Path], fusion: Fusion, models: list[Path], out: Path, fitted: Path) -> None:
    clips = ClipSet.read(study)
    decided: Decided = {}
    facts = {}
    for file in scores:
        if file.stem == "fusion":
            found, facts["fusion"] = by_fusion(clips, read_scores(file), fusion, list(map(read_model, models)))
        else:
            found, facts[file.stem] = by_threshold(file.stem, clips, read_scores(file))
        decided |= found
    wanted = [*clips.test, *clips.mined]
    if clips.dev.clips or clips.test:
        decided["most_frequent"] = list(zip(wanted, most_frequent(clips.dev, wanted), strict=True))
    decided["all_reasons"] = list(zip(wanted, all_reasons(wanted), strict=True))
    write_table(out, as_table(decided, clips.test))
    write_json(fitted, facts)


if __name__ == "__main__":
    job.run(main)
