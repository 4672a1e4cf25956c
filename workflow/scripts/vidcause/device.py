"""The device is found, not configured. torch is imported only when it is needed, since that takes seconds."""

import os
import platform
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock, Timeout

from vidcause.cores import job_cores
from vidcause.errors import UserError, first_line
from vidcause.progress import log

if TYPE_CHECKING:
    import torch

VISIBLE = "CUDA_VISIBLE_DEVICES"
LOCKS = "VIDCAUSE_CARD_LOCKS"  # a folder, set for jobs that share this machine: each then takes a card of its own
DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's, and Windows' under WSL
REMEDY = (
    "Install a build of torch that fits the card and its driver (https://pytorch.org/get-started/locally/). "
    f"Or use the CPU: set `gpus: 0` in the config, or run with {VISIBLE}= (empty)."
)
_held: list[BaseFileLock] = []  # until this process ends, which frees the card's memory too
_allowed = True


def allow_gpus(allowed: bool) -> None:
    """For vidcause's own models in this process. The user's other code, say in a notebook, keeps its GPU."""
    global _allowed
    if allowed != _allowed:
        _allowed = allowed
        find_device.cache_clear()
        fast_dtype.cache_clear()


@cache
def find_device() -> "torch.device":
    """A CUDA card, or else the CPU."""
    import torch

    torch.set_num_threads(job_cores())
    if _hidden():
        return torch.device("cpu")
    if torch.cuda.is_available():
        return _take_card()
    if _given_gpu():
        raise UserError(f"This job was given a GPU, but PyTorch finds none. {REMEDY}")
    if torch.cuda.device_count():  # counted without the driver's help, so a driver that is too old shows here
        log.warning("PyTorch %s cannot use this machine's GPU driver, and takes the CPU. %s", torch.__version__, REMEDY)
    return torch.device("cpu")


def encoder_device() -> str:
    """Like `find_device`, but Apple's GPU counts too, and torch is not imported where no GPU can be."""
    is_apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if _hidden() or not (is_apple or _given_gpu() or any(Path(driver).exists() for driver in DRIVERS)):
        return "cpu"
    import torch

    return "mps" if is_apple and torch.backends.mps.is_available() else str(find_device())


@cache
def fast_dtype() -> "torch.dtype":
    """bfloat16 where the hardware has it; emulated, it is several times slower than float32."""
    import torch

    if find_device().type == "cuda":
        native = torch.cuda.get_device_capability(find_device()) >= (8, 0)
    else:
        native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return torch.bfloat16 if native else torch.float32


def _hidden() -> bool:
    return not _allowed or os.environ.get(VISIBLE) in ("", "-1")


def _given_gpu() -> bool:
    return bool(os.environ.get("SLURM_JOB_GPUS") or os.environ.get("SLURM_STEP_GPUS"))


def _take_card() -> "torch.device":
    """The first card that is free and that this torch can drive. If all such are taken, wait for one."""
    import torch

    cards = {index: torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())}
    folder, problems, said = os.environ.get(LOCKS), [], False
    while cards:
        for index, card in list(cards.items()):
            lock = FileLock(Path(folder, f"{card.uuid}.lock"), thread_local=False) if folder else None
            try:
                if lock:
                    _held.append(lock.acquire(timeout=0).lock)
                torch.ones(1, device=f"cuda:{index}").add(1).item()  # only a kernel shows whether there is one for it
            except Timeout:
                continue
            except RuntimeError as error:
                problems.append(f"{card.name}, of compute capability {card.major}.{card.minor} ({first_line(error)})")
                del cards[index]
                if lock:
                    lock.release()
            else:
                torch.cuda.set_device(index)
                return torch.device("cuda", index)
        if cards:
            if not said:
                log.warning("Waiting for a GPU that another vidcause job is using.")
            said = True
            time.sleep(1)
    raise UserError(f"PyTorch {torch.__version__} cannot run on the {'; or the '.join(problems)}.\n{REMEDY}")
