import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.decoders import process_id, produce
from vidcause.errors import UserError
from vidcause.media.video import isolate
from vidcause.media.video.isolate import Finished, call_each, stream_each


@pytest.mark.parametrize("workers", [1, 3])
def test_a_crash_or_hang_costs_that_video_alone(workers):
    heard = {}
    for task, message in stream_each(produce, ["a", "SIGSEGV", "hang", "bad", "b"], workers, timeout_s=0.5):
        heard.setdefault(task, []).append(message)
    assert heard == {
        "a": ["a 1", "a 2", Finished()],
        "SIGSEGV": ["SIGSEGV 1", Finished("decoder crashed: SIGSEGV")],
        "hang": ["hang 1", Finished("decoder hung: nothing for 0.5 s")],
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


PAUSED = """
from support.decoders import produce
from vidcause.media.video import ffmpeg, isolate

for _, message in isolate.stream_each(produce, ["slow disk"], 1, timeout_s=0.5):
    print(message, flush=True)
ffmpeg.TICK_S, ffmpeg.TIMEOUT_S = 0.1, 2
print(ffmpeg._run(["sh", "-c", "touch started; until [ -e go ]; do sleep 0.1; done"]))
"""


def test_a_run_that_is_stopped_for_longer_than_the_timeouts_blames_no_video():
    tests = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", PAUSED], env=os.environ | {"PYTHONPATH": tests}, **options) as run:

        def pause(seconds):
            os.killpg(run.pid, signal.SIGSTOP)
            time.sleep(seconds)
            os.killpg(run.pid, signal.SIGCONT)

        assert run.stdout.readline().strip() == "slow disk 1"
        pause(1)
        assert [run.stdout.readline().strip() for _ in range(2)] == ["slow disk 2", "Finished(problem=None)"]
        while not Path("started").exists() and run.poll() is None:
            time.sleep(0.02)
        pause(2.5)
        Path("go").touch()
        assert run.stdout.read().strip() == "(0, '')"


def test_a_disk_that_never_answers_stops_the_job(monkeypatch):
    dict(call_each(process_id, ["a"], 1))
    monkeypatch.setattr(isolate, "STALLED_S", 0)
    with pytest.raises(UserError, match=r"no progress .* dead disk"):
        list(stream_each(produce, ["dead disk"], 1, timeout_s=0.5))
