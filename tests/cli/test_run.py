"""What `vidcause run` shows, and how it ends."""

import logging
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from support.cli import vidcause
from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from support.youtube import QUICK
from vidcause import progress
from vidcause.cli.run import display, watch
from vidcause.errors import UserError
from vidcause.files import write_json
from vidcause.store.runs import LOCKS, RUNS, SILENT_S, take_over

TARGET = "results/changeit/metrics.json"
CONFIG = {
    "encoder": QUICK_ENCODER,
    "changeit": {"categories": "sheet.csv", "methods": ["position"]},
}


def sheet(**sources):
    rows = "".join(f"{name},{videos},whole,cutting,cut\n" for name, videos in sources.items())
    Path("sheet.csv").write_text(f"category,videos,initial,action,end\n{rows}")


class OnTerminal:
    """`vidcause run fetch` in a process group of its own, as a shell starts it."""

    def __enter__(self):
        self.screen, terminal = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "vidcause.cli", "run", "fetch"],
            stdout=terminal,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(terminal)
        return self

    def read_until(self, text):
        shown, deadline = b"", time.monotonic() + 120
        while text.encode() not in shown:
            assert time.monotonic() < deadline, shown[-2000:]
            shown += os.read(self.screen, 4096)  # raises once the run has ended
        return shown.decode(errors="replace")

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.screen)


def test_one_category_fails_and_the_run_says_what_is_done_and_what_to_do():
    noise_video(Path("apple/a.mp4"))
    sheet(apple="apple", plum="[bold]plum")
    Path("config.yaml").write_text(f"# “as Notepad saves it”\n{CONFIG}", encoding="utf-16")
    output = vidcause("run", TARGET, fails=True)
    assert "Error: [bold]plum does not exist" in output and "jobid" not in output
    assert output.endswith(f"Done: apple.\nNot done: plum.\nOnce the cause is mended, run: vidcause run {TARGET}\n")
    assert Path("results/changeit/apple/predictions.parquet").exists()
    assert "Error in rule list_videos" in Path(".snakemake/run.log").read_text()

    sheet(apple="apple")
    assert "Job stats" in vidcause("run", TARGET, "--dry-run")
    output = vidcause("run", TARGET, "--verbose")
    assert "Finished jobid" in output and "Videos listed: 1 (1 encoded).\nDone in" in output
    assert "No rule to produce typo" in vidcause("run", "typo", fails=True)


def test_a_live_run_is_left_alone_a_killed_one_is_taken_over_and_ctrl_c_stops_every_job(innertube):
    sheet(apple="youtu.be/aaaaaaaaaaa", plum="nowhere")  # a category that cannot be listed holds up no download
    write_json(Path("config.yaml"), CONFIG | {"download": QUICK | {"backoff_s": 10}})
    innertube.block(after=0)
    with OnTerminal() as first:
        first.read_until("Trying again on")
        bars = first.read_until("Download videos") + first.read_until("running")  # they are drawn again and again
        assert re.search(r"Download videos +\S*━+.* 0% +running", bars)
        assert f"process {first.process.pid} on" in vidcause("run", "fetch", fails=True)
    assert any(LOCKS.iterdir())

    with OnTerminal() as second:
        second.read_until("Trying again on")
        os.killpg(second.process.pid, signal.SIGINT)
        second.read_until("Stopped. To go on, run: vidcause run fetch")
        assert second.process.wait() == 130
        with pytest.raises(OSError):  # nothing has the terminal open any more
            second.read_until("never")
        left = ["pgrep", "-g", str(second.process.pid), "-f", "python"]
        # multiprocessing's own helper ends just after its parent.
        assert any(subprocess.run(left).returncode or time.sleep(0.1) for _ in range(50))
    assert not LOCKS.exists() and not any(RUNS.iterdir())


@pytest.mark.parametrize(
    ("host", "silent_s", "freed"),
    [("login2", 10, False), ("login2", SILENT_S + 10, True), (socket.gethostname(), 0, True)],
)
def test_a_run_on_another_host_whose_lock_does_not_show_is_known_by_its_signs_of_life(host, silent_s, freed):
    write_json(LOCKS / "0.output.lock", "")
    take_over(Path())
    assert LOCKS.exists()  # nobody is known to have died
    (RUNS / f"1@{host}").touch()
    os.utime(RUNS / f"1@{host}", (time.time() - silent_s,) * 2)
    with suppress(UserError):
        take_over(Path())
    assert LOCKS.exists() != freed


def test_the_time_left_follows_from_a_jobs_log_and_reaches_a_pipe_as_a_plain_line(monkeypatch, capfd, caplog):
    clock = SimpleNamespace(monotonic=lambda: 0)
    for module in (watch, progress):
        monkeypatch.setattr(module, "time", clock)
    following, counter = watch.Watch(Path()), progress.Progress("Encoding", 10)
    following.stages["encode_videos"] = watch.Stage(finished=1, open=3)
    following.running[7] = watch.Job("encode_videos", "apple", Path("job.log"))
    clock.monotonic = lambda: 1800
    with caplog.at_level("INFO"):
        counter.advance(5)
    Path("job.log").write_text(f"{caplog.messages[0]}\nWarning: odd\nWarning: odd\nWarning: half a li")
    assert following.look() == ([("Encode videos", 1.5 / 4, True, 3000)], ["Warning: odd"])

    monkeypatch.setattr(display, "FIRST_LINE_S", 0)
    display._show(following, display.Console(), Mock(wait=Mock(side_effect=[False, True])))
    assert re.fullmatch(r"\d\d:\d\d Encode videos 38%, 50 min left\n", capfd.readouterr().out)


def test_a_job_that_meets_a_full_disk_stops_the_others_and_adds_no_line_of_its_own():
    following = watch.Watch(Path())
    following.workflow = SimpleNamespace(scheduler=SimpleNamespace(keepgoing=True))
    following.running[7] = watch.Job("encode_videos", "apple", Path("job.log"))
    Path("job.log").write_text("Error: a.parquet: No space left on device\n")
    following.see(logging.makeLogRecord({"event": "job_error", "jobid": 7, "rule_msg": None}))
    assert following.full_disk == "a.parquet: No space left on device."
    assert not following.workflow.scheduler.keepgoing and not following.news
