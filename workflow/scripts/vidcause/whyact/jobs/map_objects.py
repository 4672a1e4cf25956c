"""Lays out each verb's most frequent direct objects, for the report."""

from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.files import digest, read_record, write_json
from vidcause.models import read_model
from vidcause.store.stages import Store
from vidcause.whyact.clip import Clip
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.mining.similar import embedder
from vidcause.whyact.mining.tables import mined_clips
from vidcause.whyact.objects import frequent_objects, lay_out


def read_clips(path: Path) -> list[Clip]:
    """All of study.json, or those that clips.parquet keeps."""
    trace.reads(path)  # it is no input where this config does not make it
    if path.suffix == ".json":
        return ClipSet.read(path).clips
    return mined_clips(pd.read_parquet(path, filters=[("status", "==", "kept")]))


def main(clips: Path, model: Path, out: Path) -> None:
    trace.reads(clips)  # it is an input only if this config names it
    pairs, encoder = frequent_objects(read_clips(clips)), read_model(model)
    phrases = [f"{pair['action']} {pair['object']}" for pair in pairs]
    layout = Store("object_layouts", **encoder.recipe).path(digest(phrases))
    if not read_record(layout):
        write_json(layout, {"points": lay_out(phrases, embedder(encoder))}, indent=None)
    points = [pair | {"x": x, "y": y} for pair, (x, y) in zip(pairs, read_record(layout)["points"], strict=True)]
    write_json(out, {"model": encoder.name, "points": points})
