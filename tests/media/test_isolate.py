import multiprocessing
import os

import pytest

from support.decoders import process_id, produce
from vidcause.errors import UserError
from vidcause.media.video.isolate import Finished, call_each, stream_each


@pytest.mark.parametrize("workers", [1, 3])
def test_a_crash_or_hang_costs_that_video_alone(workers):
    heard = {}
    for task, message in stream_each(produce, ["a", "SIGSEGV", "hang", "bad", "b"], workers, timeout_s=2):
        heard.setdefault(task, []).append(message)
    assert heard == {
        "a": ["a 1", "a 2", Finished()],
        "SIGSEGV": ["SIGSEGV 1", Finished("decoder crashed: SIGSEGV")],
        "hang": ["hang 1", Finished("decoder hung: nothing for 2 s")],
        "bad": ["bad 1", Finished("undecodable: planted")],
        "b": ["b 1", "b 2", Finished()],
    }


def test_the_next_stage_gets_the_same_worker():
    assert dict(call_each(process_id, ["a"], 1))["a"] == dict(call_each(process_id, ["b"], 1))["b"] != os.getpid()


@pytest.mark.parametrize(("task", "error"), [("SIGKILL", UserError), ("unmounted", FileNotFoundError)])
def test_a_fault_of_the_machine_stops_the_job(task, error):
    [(_, worker)] = call_each(process_id, ["a"], 1)
    with pytest.raises(error):
        list(stream_each(produce, [task, "a"], 1))
    assert worker not in [child.pid for child in multiprocessing.active_children()]
