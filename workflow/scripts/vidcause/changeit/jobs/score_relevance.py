"""Scores how likely each of a category's videos is to show the change at all, and weighs it."""

from pathlib import Path

from safetensors.numpy import load_file

from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.relevance import weigh
from vidcause.changeit.settings import Relevance
from vidcause.errors import UserError
from vidcause.tables.features import read_features
from vidcause.tables.parquet import write_table


def main(category: str, videos: Path, guides: Path, settings: Relevance, allow_missing: bool, relevance: Path) -> None:
    table = kept_videos(videos, allow_missing)
    features = (read_features(Path(path)) for path in table.features)
    try:
        columns = weigh(features, ~table.held_out.to_numpy(), load_file(guides), settings)
    except UserError as error:
        raise UserError(f"{category}: {error}") from None
    write_table(relevance, table[["video_id"]].assign(**columns))
