"""Gathers a category's shards into videos.parquet, which accounts for every listed video."""

from pathlib import Path

from vidcause.changeit.dataset import write_video_table
from vidcause.files import read_json


def main(shards: list[Path], held_out: dict[str, str], videos: Path) -> None:
    manifests = map(read_json, shards)
    rows = [video | manifest["columns"].get(video["key"], {}) for manifest in manifests for video in manifest["videos"]]
    write_video_table(videos, rows, held_out)
