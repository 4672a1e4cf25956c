"""With stand-ins for torch.cuda, nvidia-smi and sacct: none of this has met a real card."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from snakemake.cli import parse_args

from support.workflow import ROOT
from vidcause import device
from vidcause.config.reading import enter_workdir
from vidcause.errors import UserError

RULES = """
from vidcause.planning.gpus import place_gpu_jobs

rule all:
    input: "learned.trained", "plain.trained", "encoded", "own"
rule train:
    output: "{method}.trained"
    threads: lambda wildcards: 8
    resources: gpu=lambda wildcards: int(wildcards.method == "learned")
    shell: "touch {output}"
rule encode:
    output: "encoded"
    threads: 8
    resources: gpu=1
    shell: "touch {output}"
rule own:
    output: "own"
    resources: gpu=1
    shell: "touch {output}"

place_gpu_jobs(workflow, "cards")
print("limit", workflow.global_resources.get("gpu").value)
"""


@pytest.fixture
def cards(monkeypatch):
    """Pretend that cards with these compute capabilities are there, and that torch has kernels from 7.5 on."""

    def install(*capabilities, driver_fits=True):
        found = [SimpleNamespace(name="Card", uuid=n, major=a, minor=b) for n, (a, b) in enumerate(capabilities)]

        def ones(size, device):
            if capabilities[torch.device(device).index] < (7, 5):
                raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")
            return torch.zeros(size)

        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: driver_fits)
        monkeypatch.setattr(torch.cuda, "device_count", found.__len__)
        monkeypatch.setattr(torch.cuda, "get_device_properties", found.__getitem__)
        monkeypatch.setattr(torch.cuda, "set_device", lambda index: None)

    monkeypatch.delenv(device.VISIBLE, raising=False)
    monkeypatch.setattr(device, "_held", [])
    monkeypatch.setattr(device, "_allowed", True)
    device.find_device.cache_clear()
    yield install
    device.find_device.cache_clear()


def new_job():
    return str(device.find_device.__wrapped__())


def program(name, script, monkeypatch):
    Path(name).write_text(f"#!/bin/sh\n{script}\n")
    Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)


def planned(*options):
    """The threads and resources of each job in a dry run of RULES, by its output, and all that was printed."""
    Path("Snakefile").write_text(RULES)
    output = subprocess.check_output([sys.executable, "-m", "snakemake", "-n", *options], text=True)
    jobs = [block for block in output.split("\nrule ") if "output: " in block]
    return {re.search(r"output: (\S+)", job)[1]: dict(re.findall(r"(\w+)(?:=|: )(\w+)", job)) for job in jobs}, output


def test_each_job_takes_a_card_of_its_own_and_waits_when_none_is_free(cards, monkeypatch, caplog):
    cards((8, 6), (7, 0), (8, 6))
    assert [new_job(), new_job()] == ["cuda:0", "cuda:0"]  # outside a run, nothing waits
    monkeypatch.setenv(device.LOCKS, "locks")
    assert [new_job(), new_job()] == ["cuda:0", "cuda:2"]
    monkeypatch.setattr(device.time, "sleep", lambda _: device._held[0].release())
    assert new_job() == "cuda:0" and "Waiting for a GPU" in caplog.text


def test_a_card_that_torch_cannot_drive_is_named_with_the_remedy_and_gpus_0_hides_it(cards):
    cards((7, 0))
    with pytest.raises(UserError, match=r"(?s)compute capability 7\.0 \(CUDA error: no kernel image.*`gpus: 0`"):
        new_job()
    Path("config.yaml").write_text("gpus: 0")
    enter_workdir(Path(), None)
    assert new_job() == device.encoder_device() == "cpu"


def test_a_driver_that_is_too_old_is_named_and_fails_a_job_that_was_given_the_card(cards, monkeypatch, caplog):
    cards((8, 0), driver_fits=False)
    assert new_job() == "cpu" and "cannot use this machine's GPU driver" in caplog.text
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    with pytest.raises(UserError, match="was given a GPU"):
        new_job()


def test_apples_gpu_is_for_encoders_alone(cards, monkeypatch):
    cards(driver_fits=False)
    monkeypatch.setattr(device, "platform", SimpleNamespace(system=lambda: "Darwin", machine=lambda: "arm64"))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (device.encoder_device(), new_job()) == ("mps", "cpu")


def test_a_workstation_runs_a_gpu_job_on_each_card_and_shares_its_cores_between_them(monkeypatch):
    monkeypatch.delenv(device.VISIBLE, raising=False)
    program("nvidia-smi", "echo 'GPU 0: A card'; echo 'GPU 1: A card'", monkeypatch)
    jobs, output = planned("--cores=8")
    assert "limit 2" in output
    assert [jobs[name]["threads"] for name in ("encoded", "learned.trained", "plain.trained")] == ["4", "4", "8"]


def test_one_setting_sends_every_gpu_job_and_no_other_to_its_partition():
    options = ["--default-resources", "slurm_partition=cpu", "--set-resources", "own:slurm_partition=big"]
    jobs, _ = planned("--jobs=5", "--cores=8", *options)
    partitions = {name: job["slurm_partition"] for name, job in jobs.items()}
    assert partitions == {"encoded": "cards", "learned.trained": "cards", "plain.trained": "cpu", "own": "big"}


@pytest.mark.parametrize(("exit_status", "command"), [(0, "sacct"), (1, "squeue")])
def test_the_profile_asks_sacct_only_where_there_is_accounting(monkeypatch, exit_status, command):
    program("sacct", f"exit {exit_status}", monkeypatch)
    assert parse_args(["--profile", str(ROOT / "profiles/slurm")])[1].slurm_status_command == command


def test_windows_gets_a_message():
    script = "import signal, sys; del signal.SIGBUS; import vidcause.cli; sys.platform = 'win32'; vidcause.cli.main()"
    assert "WSL" in subprocess.run([sys.executable, "-c", script, "run"], capture_output=True, text=True).stderr
