"""A disk that is full or closed stops the run with its cause, and costs no video."""

import os
import resource
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.cli import vidcause
from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from support.youtube import QUICK
from vidcause.changeit.jobs import encode_videos
from vidcause.config import Config
from vidcause.corpus.sources import local_video
from vidcause.corpus.video import read_videos, write_videos
from vidcause.errors import describe
from vidcause.files import read_json, write_json
from vidcause.models import fetch_model
from vidcause.planning.changeit import Study
from vidcause.tables.features import read_features


@contextmanager
def room_for(size):
    """Writes beyond this size fail half way, as they do on a full disk. Filling a real one would take root."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def as_a_user():
    """The command, without root's right to write anywhere."""
    command = [sys.executable, "-m", "vidcause.cli"]
    if os.geteuid():
        return command
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not installed")
    return ["setpriv", "--bounding-set=-dac_override", *command]


def test_a_full_disk_while_encoding_leaves_no_half_file():
    shard, model, out = Path("0.json"), Path("model.json"), Path("0.encode.json")
    write_videos(shard, [local_video(noise_video(Path("a.mp4"), seconds=100, fps=1))])
    write_json(model, fetch_model(QUICK_ENCODER).model_dump())
    arguments = (shard, [model], Study(Config()).encoding(), out)

    with room_for(4000), pytest.raises(OSError) as error:
        encode_videos.main(*arguments)
    assert describe(error.value).startswith("results/store/features/") and "File too large" in describe(error.value)
    left = [file.name for file in Path("results/store").rglob("*") if file.suffix in (".parquet", ".partial")]
    assert not left and not out.exists()

    encode_videos.main(*arguments)
    (video,) = read_videos(out)
    assert video.status == "kept" and len(read_features(read_json(out)["columns"][video.key]["features"])) == 100


def test_a_closed_folder_or_a_full_disk_stops_the_workflow_and_it_resumes(youtube, tiny_encoder):
    file = noise_video(Path("upload.mp4"), seconds=600, fps=1)  # half of it is far more than any log
    video_id = youtube.add("a" * 11, file)
    Path("sheet.csv").write_text(f"category,videos,initial,action,end\napple,youtu.be/{video_id},whole,cutting,cut\n")
    config = {"encoder": tiny_encoder, "changeit": {"categories": "sheet.csv"}, "download": QUICK}
    write_json(Path("config.yaml"), config)

    Path("results").mkdir(mode=0o555)
    output = vidcause("run", "fetch", fails=True, program=as_a_user())
    assert output == "Error: Cannot write to results: Permission denied.\n"
    Path("results").chmod(0o755)

    with room_for(file.stat().st_size // 2):
        output = vidcause("run", "fetch", fails=True)
    assert "Error: Cannot write to resources/downloads" in output and "File too large" in output
    assert not list(Path("resources/downloads").rglob("*.mp4*"))

    assert "Videos: 1 kept" in vidcause("run", "fetch")


def test_a_working_directory_that_takes_no_file_is_named_before_snakemake_starts():
    with room_for(0):
        output = vidcause("run", fails=True)
    assert output == "Error: Cannot write to .snakemake: File too large.\n"
