"""Downloads the published WhyAct annotations."""

import shutil
from pathlib import Path

from vidcause.corpus.published import fetch_file
from vidcause.whyact.published import SHA256, URL


def main(downloads: Path, out: list[Path]) -> None:
    """The outputs are copies, because Snakemake deletes a job's outputs before it runs it again."""
    for file in out:
        kept = downloads / "whyact" / file.name
        fetch_file(f"{URL}/{file.name}", SHA256[file.name], kept)
        shutil.copyfile(kept, file)
