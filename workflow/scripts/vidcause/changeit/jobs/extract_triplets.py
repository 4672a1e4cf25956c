"""Saves the three predicted frames of each of a category's videos in the store."""

from pathlib import Path

import pandas as pd

from vidcause import trace
from vidcause.changeit.dataset import lacks_pixels
from vidcause.changeit.stills import NOT_FOUND, predicted_stills
from vidcause.files import write_json
from vidcause.media.video.stills import is_whole, save_stills
from vidcause.progress import log


def main(videos: Path, predictions: Path, manifest: Path, not_found: bool) -> None:
    """`not_found` keeps the videos that seem to lack the change."""
    table = pd.read_parquet(videos)
    featured = set(table.video_id[lacks_pixels(table)])
    answers = pd.read_parquet(predictions, filters=[("seed", "==", 0)])
    left_out = {} if not_found else dict.fromkeys(answers.video_id[~answers.found], NOT_FOUND)
    wanted = predicted_stills(table, answers[~answers.video_id.isin(left_out)])
    frames, awaited = save_stills(wanted), []
    for name, _, path, _ in wanted:
        if not all(map(is_whole, frames[name])):
            left_out[name] = "undecodable" if path and Path(path).exists() else "video file deleted"
            left_out[name] = "features alone" if name in featured else left_out[name]
            log.warning("%s: '%s' is left out (%s).", videos.parent.name, name, left_out[name])
            awaited += [Path(path)] if path else []
            del frames[name]
    files = [file for triplet in frames.values() for file in triplet]
    trace.relies_on([*files, *awaited])
    write_json(manifest, {"frames": frames, "left_out": left_out}, indent=None)
