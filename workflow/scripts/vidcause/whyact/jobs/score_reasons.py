"""Runs one method's models on every clip. Nothing is decided here, so a new threshold or fusion runs no model."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vidcause import job
from vidcause.errors import UserError
from vidcause.models import Model, read_model
from vidcause.progress import log
from vidcause.whyact.clip import Passage
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.fill_blank.network import BlankFiller
from vidcause.whyact.methods.fusion.signals import measure_signals
from vidcause.whyact.networks.entailment import Entailer
from vidcause.whyact.networks.prompts import near_marker
from vidcause.whyact.networks.similarity import Embedder
from vidcause.whyact.score_files import write_scores
from vidcause.whyact.settings import WhyAct
from vidcause.whyact.visual.descriptions import premise, read_manifests


@dataclass(frozen=True)
class Task:
    study: ClipSet
    settings: WhyAct
    models: list[Model]
    seen: dict[str, dict[str, str]]  # for a visual method, each clip's description of each kind


def fusion(task: Task) -> list[np.ndarray]:
    return measure_signals(task.study.clips, task.models, task.settings.precision)


def cosine(task: Task) -> list[np.ndarray]:
    clips = task.study.clips
    return Embedder(task.models[0], task.settings.precision).compare(clips, [clip.passage() for clip in clips])


def cosine_markers(task: Task) -> list[np.ndarray]:
    clips, settings = task.study.clips, task.settings
    passages = [near_marker(clip, settings.mentions.markers, settings.cosine.marker_characters) for clip in clips]
    return Embedder(task.models[0], settings.precision).compare(clips, passages)


def nli(task: Task) -> list[np.ndarray]:
    clips, settings = task.study.clips, task.settings
    passages = [clip.passage(settings.nli.window_words) for clip in clips]
    return Entailer(task.models[0], settings.precision).judge(clips, passages)


def nli_video(task: Task) -> list[np.ndarray]:
    clips, settings = task.study.clips, task.settings
    passages = [Passage("", "", premise(task.seen[clip.clip_id], settings.visual.min_confidence)) for clip in clips]
    return Entailer(task.models[0], settings.precision).judge(clips, passages)


def fill_blank(task: Task) -> list[np.ndarray]:
    study, settings = task.study, task.settings
    features = {clip_id: files["features"] for clip_id, files in task.seen.items()}
    network = BlankFiller(
        task.models[0], settings.precision, settings.fill_blank, study.unlabelled, study.dev, features
    )
    return network.ask([network.question(clip, clip.reasons) for clip in study.clips])


# Each gives, for every clip of the study, a score or a row of signals for each reason.
SCORERS: dict[str, Callable[[Task], list[np.ndarray]]] = {
    "fusion": fusion,
    "cosine": cosine,
    "cosine_markers": cosine_markers,
    "nli": nli,
    "nli_objects": nli_video,
    "nli_captions": nli_video,
    "nli_objects_captions": nli_video,
    "fill_blank": fill_blank,
    "fill_blank_video": fill_blank,
}


def main(method: str, study: Path, settings: WhyAct, models: list[Path], descriptions: list[Path], out: Path) -> None:
    clips = ClipSet.read(study)
    seen, missing = read_manifests(descriptions)
    if descriptions:
        log.info("%d clips have video, and %d are missing it", len(seen), len(missing))
        clips = clips.having(seen)
    if method != "fusion" and not clips.dev.clips:
        cause = "no dev clip has video, such as {} ({})".format(*min(missing.items())) if missing else "dev is empty"
        raise UserError(f"The method '{method}' chooses its threshold on dev clips, but {cause}.")
    write_scores(out, clips.clips, SCORERS[method](Task(clips, settings, list(map(read_model, models)), seen)))


if __name__ == "__main__":
    job.run(main)
