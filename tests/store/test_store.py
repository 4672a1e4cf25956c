import errno
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.cores import job_cores, machine_cores
from vidcause.corpus.plan import split
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import atomic, write_json
from vidcause.paths import STORE
from vidcause.store.fingerprints import fingerprint
from vidcause.store.stages import Store


def test_a_failed_write_leaves_the_old_file_and_names_it():
    Path("table").write_text("old")
    with pytest.raises(OSError, match="No space left on device: 'table'"), atomic(Path("table")) as partial:
        partial.write_text("half")
        raise OSError(errno.ENOSPC, "")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("table", "old")]


@pytest.mark.parametrize("repeats", [1, 100_000])
def test_a_file_is_known_by_its_content_even_if_its_size_and_time_stay(repeats):
    STORE.mkdir(parents=True)
    first, twin = Path("a"), Path("b")
    first.write_text("one" * repeats), twin.write_text("one" * repeats)
    key, status = fingerprint(first), first.stat()
    assert fingerprint(twin) == key
    first.write_text("two" * repeats)
    os.utime(first, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint(first) != key


def test_a_store_of_a_later_format_is_refused():
    assert Store("stage", step=1).folder != Store("stage", step=2).folder
    write_json(STORE / "format.json", {"format_version": 99})
    with pytest.raises(UserError, match="format version 99"):
        Store("stage")


@given(st.sets(st.text("abc123", min_size=1), min_size=1), st.integers(1, 10))
def test_every_video_is_in_one_shard_whatever_the_order(names, size):
    videos = [Video(name, name) for name in names]
    shards = split(videos, size)
    assert sorted(video.video_id for shard in shards.values() for video in shard) == sorted(names)
    assert shards == split(videos[::-1], size) and len(shards) <= -(-len(names) // size)


def test_threads_never_exceed_the_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "9999")
    assert job_cores() == machine_cores() <= os.cpu_count()
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert job_cores() == 1


def test_a_job_that_was_given_a_gpu_and_finds_none_fails(monkeypatch):
    from vidcause.device import find_device

    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    with pytest.raises(UserError, match="given a GPU"):
        find_device.__wrapped__()
