"""Writes the kept clips as Label Studio tasks."""

import shutil
from pathlib import Path

import pandas as pd

from vidcause.errors import UserError
from vidcause.progress import log
from vidcause.tables.labelstudio import write_tasks
from vidcause.whyact.labelling.tasks import CONFIG, task_data


def main(clips: Path, media_url: str, tasks: Path, config: Path) -> None:
    table = pd.read_parquet(clips)
    kept = table[table.status == "kept"].to_dict("records")
    if not kept:
        raise UserError(f"No clip was kept, so there is nothing to annotate. {clips.with_stem('videos')} says why.")
    write_tasks(tasks, [task_data(clip, media_url) for clip in kept])
    shutil.copyfile(CONFIG, config)
    log.info("%d tasks in %s. Their labelling config is %s.", len(kept), tasks, config)
