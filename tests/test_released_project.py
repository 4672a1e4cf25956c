"""A project as release 0.1.0 left it, in format 1, with a tiny encoder. Every later version has to open it."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest

import vidcause
from support.cli import read_status
from support.cli import vidcause as command
from support.workflow import ROOT


@pytest.fixture(autouse=True)
def _released():
    with tarfile.open(ROOT / "tests/fixtures/project-format-1.tar.gz") as archive:
        archive.extractall(filter="data")


def features():
    return {file: file.stat().st_mtime_ns for file in Path("results/store/features").rglob("*.parquet")}


@pytest.mark.parametrize("method", ["guided", "paper", "zero_shot"])
def test_its_weights_give_the_answers_that_they_gave(method):
    before, answers = features(), vidcause.load_predictions("apple", method).set_index("video_id")
    for name in ("one", "three", "labelled"):
        change = vidcause.locate(f"videos/{name}.mp4", "apple", method=method)
        seconds = [change.initial.time_s, change.action.time_s, change.end.time_s]
        assert seconds == answers.loc[name, ["initial_s", "action_s", "end_s"]].tolist()
        assert change.confidence == pytest.approx(answers.confidence[name], abs=0.02)
    assert features() == before


def test_it_runs_again_and_encodes_nothing():
    before = features()
    assert read_status(command("status"))["apple"]["encoded"] == len(before) == 5
    assert vidcause.load_features("apple", "two").shape == (7, 32)
    Path("resources/downloads/videos/youtube-aB3dE5fG7hI.mp4").unlink()  # its features are all that is left of it

    assert "Encoding" not in command("run", "--verbose")
    assert features() == before and Path("results/report/index.html").exists()
    videos = pd.read_parquet("results/changeit/apple/videos.parquet")
    assert set(videos.status) == {"kept"} and videos.video_id[videos.held_out].tolist() == ["labelled"]
    assert vidcause.load_metrics("changeit")["annotated"]["scored"] == 1
