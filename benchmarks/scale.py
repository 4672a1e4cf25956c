"""Snakemake's and `vidcause status`'s own cost on the published ChangeIt's 44 lists, with planted features.

The whole workflow runs, with the baselines alone, and finds every video's features in the store.
"""

import json
import re
from pathlib import Path

import numpy as np

from inputs import plant_features, quick_encoder
from timing import project, test_data, vidcause
from vidcause.changeit.jobs import download_videos
from vidcause.config import parse_config
from vidcause.corpus.records import record_path
from vidcause.corpus.video import Video, read_videos
from vidcause.files import write_json
from vidcause.planning.changeit import Study

TARGET = "results/changeit/metrics.json"
SECONDS, WIDTH = 10, 32


def measure(name: str, limit_s: float, expected: str, *words: str) -> None:
    run = vidcause(*words)
    assert re.search(expected, run.output), run.output
    print(f"{name:<56} {run.wall_s:6.2f} s   CPU {run.cpu_s:6.2f} s   limit {limit_s} s", flush=True)


def plant_records(videos: list[Video], study: Study) -> list[Path]:
    """Returns the files that the records name."""
    records = [record_path(video, download_videos.KIND, study.config.download) for video in videos]
    records[0].parent.mkdir(parents=True, exist_ok=True)
    for record in records:
        record.write_text(json.dumps({"file": f"{record.stem}.mp4", "size": 0, "duration_s": SECONDS}))
    return [record.with_suffix(".mp4") for record in records]


def main(published: Path) -> None:
    # Nothing here should ask YouTube for a video. If anything did, the missing cookie file would stop it first.
    changeit = {"published": str(published), "methods": ["position"], "training": {"seeds": 1}}
    config = {"encoder": quick_encoder(), "changeit": changeit, "download": {"cookies": "missing.txt"}}
    study = Study(parse_config(config))
    write_json(Path("config.yaml"), config)

    vidcause("run", *(f"results/changeit/{name}/plan.json" for name in study.categories))
    shards = sorted(Path("results/changeit").glob("*/shards/*.json"))
    listed = [video for shard in shards for video in read_videos(shard)]
    videos, count = list({video.key: video for video in listed}.values()), f"{len(listed):,}"
    print(f"{len(study.categories)} categories, {count} listed videos, {len(shards)} shards")

    measure("vidcause --help", 0.3, "status", "--help")
    measure("status, with nothing downloaded", 3, rf"total +{count} +{count} ", "status")
    files = plant_records(videos, study)
    measure("status, with every download deleted", 3, rf"total +{count} +{count} ", "status")
    for file in files:
        file.touch()
    rng = np.random.default_rng(0)
    plant_features((video, rng.normal(size=(SECONDS, WIDTH))) for video in videos)
    print(f"{'the whole run':<56}{vidcause('run', TARGET)}", flush=True)
    encoded = rf"total +{count}( +0){{4}} +{count} "
    measure("status, after the run", 3, encoded, "status")
    measure("a run with nothing to do", 10, "Nothing to be done", "run", TARGET, "--verbose")

    # A quick answer counts only if it looks at the store.
    next(Path("results/store/features").glob("*/*.parquet")).unlink()
    measure("a dry run that notices one deleted features file", 10, r"\nencode_videos +\d", "run", TARGET, "--dry-run")


if __name__ == "__main__":
    published = test_data() / "changeit"
    with project({}):
        main(published)
