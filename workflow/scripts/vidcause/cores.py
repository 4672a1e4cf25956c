"""How many threads this process may use."""

import math
import os
from pathlib import Path


def machine_cores() -> int:
    """The cores that really are ours: the affinity mask, a container's quota and a SLURM allocation all count."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    quota = Path("/sys/fs/cgroup/cpu.max")
    if quota.exists():
        allowed, period = quota.read_text().split()
        if allowed != "max":
            limits.append(math.ceil(int(allowed) / int(period)))
    return _capped(min(limits), "SLURM_CPUS_PER_TASK")


def job_cores() -> int:
    """Snakemake passes a rule's threads as OMP_NUM_THREADS."""
    return _capped(machine_cores(), "OMP_NUM_THREADS")


def _capped(cores: int, variable: str) -> int:
    value = os.environ.get(variable, "")
    return max(1, min(cores, int(value))) if value.isdigit() else cores
