"""A decoder that misbehaves on request. Worker processes import it by name."""

import os
import signal
import time

from vidcause.errors import BadVideo


def produce(task):
    yield f"{task} 1"
    if task == "bad":
        raise BadVideo("undecodable: planted")
    if task == "unmounted":
        raise FileNotFoundError(2, "No such file or directory", task)
    if task in ("SIGSEGV", "SIGKILL"):
        os.kill(os.getpid(), getattr(signal, task))
    while task == "hang":
        pass
    if task == "slow disk":
        time.sleep(1.5)
    if task == "dead disk":
        time.sleep(600)
    yield f"{task} 2"


def process_id(_):
    return os.getpid()
