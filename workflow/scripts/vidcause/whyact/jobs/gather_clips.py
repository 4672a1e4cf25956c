"""Checks the annotations and joins them with the mined clips, setting the test answers aside."""

from pathlib import Path

import pandas as pd

from vidcause.errors import UserError
from vidcause.files import write_json
from vidcause.progress import log
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.mining.tables import mined_clips


def main(annotations: list[Path], clips: Path, answers: Path, mined: Path | None = None) -> None:
    dev, test = map(read_annotations, annotations) if annotations else [Labelled([], [])] * 2
    if annotations and not (dev.clips or test.clips):
        raise UserError(f"{annotations[0]} and {annotations[1]} hold no clip.")
    if unseen := sorted({clip.action for clip in test.clips} - {clip.action for clip in dev.clips}):
        log.warning("%s has no clip of: %s. Those are predicted without.", annotations[0], ", ".join(unseen))
    kept, dropped = [], []
    if mined:
        table = pd.read_parquet(mined)
        kept, dropped = mined_clips(table[table["status"] == "kept"]), mined_clips(table[table["status"] != "kept"])
    log.info("Clips: %d dev, %d test, %d mined", len(dev.clips), len(test.clips), len(kept))
    ClipSet(dev, test.clips, kept, dropped).write(clips)
    write_json(answers, [answer.tolist() for answer in test.answers], indent=None)
