"""Snakemake's and `vidcause status`'s own cost on the published ChangeIt's 44 lists, with planted features.

The listing, download and encode steps are the real ones, and find every video's features in the store. The methods are
not run: their outputs are empty files that `--touch` records, which cost a run with nothing to do as much as real ones.
"""

import json
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from inputs import plant_features
from timing import project, python, test_data, vidcause
from vidcause.changeit.jobs import download_videos, encode_videos
from vidcause.config import parse_config
from vidcause.cores import machine_cores
from vidcause.corpus.records import record_path
from vidcause.corpus.video import Video, read_videos
from vidcause.files import write_json
from vidcause.models import model_slug
from vidcause.paths import BUNDLE
from vidcause.planning.changeit import Study

TARGET = "results/changeit/metrics.json"
MODEL = Path(f"results/models/{model_slug('model')}.json")
SECONDS, WIDTH = 20, 8
# Snakemake, without the tenth of a second that `--touch` sleeps for each job.
TOUCH = "import snakemake.cli, snakemake.executors.touch as t; t.Executor.SLEEPING_TIME = 0; snakemake.cli.main()"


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


def run_shard(shard: Path, study: Study) -> None:
    downloaded = shard.with_suffix(".download.json")
    download_videos.main(shard, [MODEL], study.encoding(), study.config.download, downloaded)
    encode_videos.main(downloaded, [MODEL], study.encoding(), shard.with_suffix(".encode.json"))


def main(published: Path) -> None:
    # Nothing here should ask YouTube for a video. If anything did, the missing cookie file would stop it first.
    config = {"encoder": "model", "changeit": {"published": str(published)}, "download": {"cookies": "missing.txt"}}
    study = Study(parse_config(config))
    write_json(Path("config.yaml"), config)
    write_json(Path("model/config.json"), {})
    Path("model/model.safetensors").write_bytes(b"never loaded")

    first = [str(MODEL), *(f"results/changeit/{name}/plan.json" for name in study.categories)]
    vidcause("run", *first)
    shards = sorted(Path("results/changeit").glob("*/shards/*.json"))
    listed = [video for shard in shards for video in read_videos(shard)]
    videos, count = list({video.key: video for video in listed}.values()), f"{len(listed):,}"
    planned = vidcause("run", TARGET, "--dry-run").output
    jobs = len(first) + len(re.findall(r"^(?:local)?(?:rule|checkpoint) \w+:$", planned, re.MULTILINE))
    print(
        f"{len(study.categories)} categories, {count} listed videos, {len(shards)} shards: {jobs:,} jobs (limit 2,500)"
    )

    measure("vidcause --help", 0.3, "status", "--help")
    measure("status, with nothing downloaded", 3, rf"total +{count} +{count} ", "status")
    files = plant_records(videos, study)
    measure("status, with every download deleted", 3, rf"total +{count} +{count} ", "status")
    for file in files:
        file.touch()
    rows = np.random.default_rng(0).normal(size=(SECONDS, WIDTH))
    plant_features((video, rows) for video in videos)
    encoded = rf"total +{count}( +0){{4}} +{count} "
    measure("status, in mid-run (no shard finished)", 3, encoded, "status")

    with ProcessPoolExecutor(machine_cores()) as pool:
        list(pool.map(run_shard, shards, [study] * len(shards)))
    for line in re.findall(r"^    output: (.*)$", planned, re.MULTILINE):
        for output in map(Path, line.split(", ")):
            output.parent.mkdir(exist_ok=True)
            output.touch()
    touch = [TARGET, "--touch", "--forcerun", "download_videos", "embed_guides", "--configfile", "config.yaml"]
    python("-c", TOUCH, *touch, "--cores", "all", "--snakefile", str(BUNDLE / "Snakefile"))
    measure("status, after the run", 3, encoded, "status")
    measure("a run with nothing to do", 10, "Nothing to be done", "run", TARGET)

    # A quick answer counts only if it looks at the store.
    next(Path("results/store/features").glob("*/*.parquet")).unlink()
    measure("a dry run that notices one deleted features file", 10, r"\nlist_videos +\d", "run", TARGET, "--dry-run")


if __name__ == "__main__":
    published = test_data() / "changeit"
    with project({}):
        main(published)
