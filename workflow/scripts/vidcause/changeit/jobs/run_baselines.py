"""Runs the baselines of a category. They share a job, since each takes less time than starting one."""

from pathlib import Path

from vidcause.changeit.options import MethodOptions
from vidcause.changeit.runs import LoadedCategory
from vidcause.files import file_sha256, write_json
from vidcause.models import read_model


def main(
    videos: Path, relevance: Path, guides: Path, models: list[Path], options: list[MethodOptions], record: Path
) -> None:
    """The record stands for the methods' folders, and changes when any of their files does."""
    files = []
    if options:
        category, encoders = LoadedCategory(videos, relevance, guides, options[0]), list(map(read_model, models))
        for method in options:
            files += category.run(method, encoders, record.parent / method.name)
    write_json(record, {str(file): file_sha256(file) for file in files})
