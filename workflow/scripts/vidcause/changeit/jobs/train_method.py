"""Fits one method to a category and applies it to every kept video."""

from pathlib import Path

from vidcause.changeit.options import MethodOptions
from vidcause.changeit.runs import LoadedCategory
from vidcause.models import read_model


def main(
    videos: Path, relevance: Path, guides: Path, models: list[Path], options: MethodOptions, predictions: Path
) -> None:
    LoadedCategory(videos, relevance, guides, options).run(options, list(map(read_model, models)), predictions.parent)
