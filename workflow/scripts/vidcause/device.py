"""The device is found, not configured."""

import os
from functools import cache

import torch

from vidcause.cores import job_cores
from vidcause.errors import UserError


@cache
def find_device() -> torch.device:
    torch.set_num_threads(job_cores())
    if torch.cuda.is_available():
        return torch.device("cuda")
    if os.environ.get("SLURM_JOB_GPUS") or os.environ.get("SLURM_STEP_GPUS"):
        raise UserError(
            "This job was given a GPU, but PyTorch finds none. Install a CUDA build of torch, "
            "or set `gpus: 0` in the config to run on CPUs."
        )
    return torch.device("cpu")


@cache
def fast_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is several times slower than float32."""
    if find_device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return torch.bfloat16 if native else torch.float32
