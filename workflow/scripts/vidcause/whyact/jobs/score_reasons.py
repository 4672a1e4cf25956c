"""Has one method score every clip. Nothing is decided here, so a new threshold or fusion runs no model."""

from pathlib import Path
from typing import Any

from vidcause.errors import UserError
from vidcause.models import read_model
from vidcause.plugins import method_name
from vidcause.progress import log
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.score_files import write_scores
from vidcause.whyact.statements.opening import open_chat
from vidcause.whyact.statements.settings import LanguageModel
from vidcause.whyact.visual.descriptions import read_descriptions, read_sights, unseen_clips


def main(
    method: str,
    settings: dict[str, Any],
    clips: Path,
    models: list[Path],
    descriptions: list[Path],
    precision: str,
    markers: list[str],
    min_confidence: float,
    out: Path,
    language_model: LanguageModel | None = None,
    chat_model: Path | None = None,
) -> None:
    name = method_name(method)
    scorer, wanted, described = METHODS[name](settings), ClipSet.read(clips), read_descriptions(descriptions)
    sights, unseen = read_sights(described, min_confidence), unseen_clips(described)
    if scorer.sees:
        log.info("%d clips have video, and %d are missing it", len(sights), len(unseen))
        wanted = wanted.having(sights)
    if scorer.needs_labels and not wanted.dev.clips:
        cause = "no dev clip has video, such as {} ({})".format(*min(unseen.items())) if unseen else "dev is empty"
        raise UserError(f"The method '{name}' chooses its threshold on dev clips, but {cause}.")
    chat = open_chat(language_model, read_model(chat_model) if chat_model else None) if language_model else None
    context = Context(list(map(read_model, models)), precision, markers, wanted.dev, wanted.unlabelled, sights, chat)
    write_scores(out, wanted.clips, measure(scorer, wanted.clips, context))
