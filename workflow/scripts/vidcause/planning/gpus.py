"""Where the jobs go that ask for a GPU: to a cluster's GPU partition, or one to each card of this machine."""

import os
import shutil
import subprocess
from typing import Any

from platformdirs import user_cache_path

from vidcause.device import LOCKS, VISIBLE


def place_gpu_jobs(workflow: Any, partition: str | None) -> None:
    """Call this once all rules are defined. It holds for every rule that has the resource `gpu`."""
    rules = [rule for rule in workflow.rules if "gpu" in rule.resources]
    if workflow.resource_settings.nodes is not None:  # only a cluster run counts nodes
        for rule in rules:
            if partition and "slurm_partition" not in workflow.resource_settings.overwrite_resources.get(rule.name, {}):
                _with_gpu(rule, "slurm_partition", lambda _: partition)
    elif workflow.is_main_process:
        os.environ[LOCKS] = str(user_cache_path("vidcause") / "cards")
        if cards := count_cards():
            if "gpu" not in workflow.global_resources:
                workflow.register_resource("gpu", cards)
            share = max(1, workflow.cores // min(cards, workflow.global_resources["gpu"].value or 1))
            for rule in rules:  # or a job that asks for all cores would leave the other cards idle
                _with_gpu(rule, "_cores", lambda threads: min(threads, share))


def count_cards() -> int:
    """NVIDIA's, without importing torch. Other cards are shared by their locks alone."""
    if not shutil.which("nvidia-smi"):
        return 0
    lines = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout.splitlines()
    count = sum(line.startswith("GPU ") for line in lines)
    named = os.environ.get(VISIBLE)
    return count if named is None else min(count, sum(name not in ("", "-1") for name in named.split(",")))


def _with_gpu(rule: Any, resource: str, change: Any) -> None:
    """Change a resource for those of a rule's jobs that ask for a GPU."""
    gpu, usual = rule.resources["gpu"], rule.resources.get(resource)

    def value(wildcards: Any, **context: Any) -> Any:
        before = usual.evaluate(wildcards, **context).value
        return change(before) if gpu.evaluate(wildcards, **context).value else before

    rule.resources[resource] = value
