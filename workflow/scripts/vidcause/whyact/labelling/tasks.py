"""Writes the kept clips as Label Studio tasks, with the labelling config that asks the paper's four questions."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from vidcause import job
from vidcause.errors import UserError
from vidcause.paths import RESULTS
from vidcause.progress import log
from vidcause.tables.labelstudio import as_choice, media_address, write_tasks
from vidcause.whyact.clip import NO_REASON

CONFIG = Path(__file__).with_name("config.xml")
CARRIED = ("clip_id", "video_id", "action", "start_s", "end_s", "verb_offset")
SENTENCES = ("sentence_before", "sentence", "sentence_after")


def task_data(clip: Any, media_url: str) -> dict[str, Any]:
    """It holds all that dev.json needs, so that an export can be imported whatever has become of the results."""
    return {
        "clip": media_address(Path(clip["path"]), RESULTS, media_url),
        "transcript": " ".join(filter(None, (clip[name] for name in SENTENCES))),
        "options": [{"value": as_choice(reason)} for reason in (*clip["reasons"], NO_REASON)],
        **{name: clip[name] for name in (*CARRIED, *SENTENCES)},
    }


def main(clips: Path, media_url: str, tasks: Path, config: Path) -> None:
    table = pd.read_parquet(clips)
    kept = table[table.status == "kept"].to_dict("records")
    if not kept:
        raise UserError(f"No clip was kept, so there is nothing to annotate. {clips.with_stem('videos')} says why.")
    write_tasks(tasks, [task_data(clip, media_url) for clip in kept])
    shutil.copyfile(CONFIG, config)
    log.info("%d tasks in %s. Their labelling config is %s.", len(kept), tasks, config)


if __name__ == "__main__":
    job.run(main)
