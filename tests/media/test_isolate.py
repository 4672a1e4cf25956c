import multiprocessing

import pytest

from support.decoders import produce
from vidcause.errors import UserError
from vidcause.media.isolate import Finished, stream_each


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
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("task", "error"), [("SIGKILL", UserError), ("unmounted", FileNotFoundError)])
def test_a_fault_of_the_machine_stops_the_job(task, error):
    with pytest.raises(error):
        list(stream_each(produce, [task, "a"], 1))
    assert not multiprocessing.active_children()
