import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import yaml

from support.cli import demo_encoder, vidcause
from support.videos import noise_video
from support.workflow import ROOT
from vidcause.files import read_json, write_json

METRICS = "results/changeit/metrics.json"
# A test cannot wait as long between checks as is polite on a shared cluster.
SLURM = [
    "--verbose",
    "--profile",
    "profiles/slurm",
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=2",
]


def submitted(output):
    """What SLURM says of each job that a run submitted, with the job's rule."""
    jobs = []
    for number, rule in re.findall(r"submitted with SLURM jobid (\d+) \(log: .*/rule_(\w+)/", output):
        text = subprocess.run(["scontrol", "show", "job", number], capture_output=True, text=True).stdout
        jobs.append({"rule": rule} | dict(re.findall(r"(\w+)=(\S+)", text)))
    return jobs


def test_the_profile_names_only_rules_that_exist():
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    source = "".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    assert {*profile["set-threads"], *profile["set-resources"]} <= set(re.findall(r"(?m)^rule (\w+):", source))


@pytest.mark.slurm
def test_the_demo_gives_the_same_predictions_on_slurm_as_locally():
    code = re.search(r"(?s)# my_method.py\n(.*?)```", (ROOT / "docs/extending.md").read_text())[1]
    for side in ("cluster", "local"):  # with a method of the user's own
        write_json(Path(side, "config.yaml"), {"changeit": {"methods": ["guided", "paper", "my_method:Drift"]}})
        Path(side, "my_method.py").write_text(code)
    output = vidcause("run", METRICS, "--directory", "cluster", *SLURM, *demo_encoder())
    rules = set(re.findall(r"submitted with SLURM jobid .*/rule_(\w+)/", output))
    assert rules == {"embed_guides", "encode_videos", "score_relevance", "train_method", "run_baselines"}

    # With the profile's threads, since another number could add floats in another order.
    vidcause("run", METRICS, "--directory", "local", "--cores", 4, *demo_encoder())
    metrics = read_json(Path("local", METRICS))
    assert metrics == read_json(Path("cluster", METRICS)) and len(metrics["categories"]) == 2
    assert metrics["methods"]["my_method:Drift"]["state_precision"] is not None
    for name in metrics["categories"]:
        tables = [
            pd.read_parquet(f"{side}/results/changeit/{name}/predictions.parquet") for side in ("local", "cluster")
        ]
        pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.mark.slurm
def test_a_job_that_is_given_a_gpu_and_finds_none_fails_and_is_retried_with_more_memory(tiny_encoder):
    if pytest.importorskip("torch").version.cuda:
        pytest.skip("this build of torch would find the GPU")
    noise_video(Path("videos/a.mp4"))
    Path("sheet.csv").write_text("category,videos,initial,action,end\napple,videos,whole,cutting,cut\n")
    write_json(Path("config.yaml"), {"encoder": tiny_encoder, "changeit": {"categories": "sheet.csv"}})
    # A third of the profile's memory, so that the second try fits a small test cluster too.
    profile = (ROOT / "profiles/slurm/config.yaml").read_text().replace("6000 * attempt", "2000 * attempt")
    Path("profiles/slurm").mkdir(parents=True)
    Path("profiles/slurm/config.yaml").write_text(profile)
    output = vidcause("run", "results/changeit/apple/videos.parquet", *SLURM, "--retries", 1, fails=True)
    asked = [(job["rule"], job["MinMemoryNode"], job["TimeLimit"], job["NumCPUs"]) for job in submitted(output)]
    assert asked == [("encode_videos", "2000M", "04:00:00", "4"), ("encode_videos", "4000M", "08:00:00", "4")]
    assert "set `gpus: 0`" in Path("results/logs/changeit/apple/encode_videos.0.log").read_text()
    assert not list(Path("results/store/failures").glob("*/[!r]*.json"))
