import json
from pathlib import Path

import pytest

import vidcause
from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from vidcause.cli import main

PHRASES = {"initial": "whole", "action": "cutting", "end": "cut", "encoder": QUICK_ENCODER}
OPTIONS = [word for name, value in PHRASES.items() for word in (f"--{name}", value)]


@pytest.fixture(autouse=True)
def videos(_own_directory, monkeypatch):
    monkeypatch.setattr("vidcause.progress.log.handlers", [])  # the command adds one
    noise_video(Path("videos/brief.mp4"), 2)
    return [noise_video(Path(f"videos/{name}.mp4"), 6 + seed, seed) for seed, name in enumerate(["a", "more/a"])]


def test_each_video_of_a_folder_gets_its_own_answer_and_picture(videos, capsys):
    main(["locate", "videos", str(videos[0]), *OPTIONS, "--json"])
    printed = capsys.readouterr()
    assert "brief.mp4: too short" in printed.err
    assert json.loads(printed.out) == [
        vidcause.locate(video, **PHRASES).to_dict() | {"video": str(video.absolute()), "picture": picture}
        for video, picture in zip(videos, ["a.locate.jpg", "a.2.locate.jpg"], strict=True)
    ]
    assert len(list(Path().glob("*.jpg"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["videos", "vidoes"], "vidoes does not exist"),
        (["videos", "--picture", "one.png"], "picture of one video"),
        (["videos", "--category", "apple"], "in one way"),
        (["videos/brief.mp4", "videos/brief.mp4"], "None of these videos"),
    ],
)
def test_a_fault_of_the_command_stops_it_before_any_answer(words, message, capsys):
    with pytest.raises(SystemExit, match=message):
        main(["locate", *words, *OPTIONS])
    assert not capsys.readouterr().out
