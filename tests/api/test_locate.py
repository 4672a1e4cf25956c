import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image
from safetensors.numpy import load_file

import vidcause
from support.models import save_tiny_encoder
from support.planted import fit
from support.videos import noise_video
from support.youtube import QUICK
from vidcause import UserError, locate
from vidcause.cli import main

PHRASES = {"initial": "a whole apple | an uncut apple", "action": ["=peeling"], "end": "a peeled apple"}
WEIGHTS = "results/changeit/apple/guided/weights.safetensors"


@pytest.fixture(autouse=True)
def _own_log_handlers(monkeypatch):
    """The command adds one, which would outlive the output that it writes to."""
    monkeypatch.setattr("vidcause.progress.log.handlers", [])


def as_row(change):
    fields = {"s": "time_s", "start_s": "start_s", "stop_s": "stop_s"}
    times = {f"{state}_{k}": getattr(m, name) for state, m in change.moments.items() for k, name in fields.items()}
    return times | {"score": change.score, "confidence": change.confidence}


@pytest.mark.parametrize("method", [None, "zero_shot"])
def test_a_trained_model_answers_as_the_workflow_did(project, method):
    expected = vidcause.load_predictions("apple", method).to_dict("records")
    shutil.rmtree("results/store/features")  # so that the frames are encoded again
    assert len(expected) == 5
    for row in expected:
        found = as_row(locate(f"videos/{row['video_id']}.mp4", "apple", method=method))
        # The number of threads can change a feature's last bit.
        assert found == pytest.approx({name: row[name] for name in found}, rel=0.01)


def test_weights_work_far_from_their_project_and_leave_nothing_behind(finished, tiny_encoder):
    change = locate(finished / "videos/001.mp4", weights=finished / WEIGHTS, encoder=tiny_encoder)
    scores = vidcause.load_scores("apple", directory=finished).query("video_id == '001'")
    np.testing.assert_allclose(change.scores, scores[["initial", "action", "end"]], atol=0.005)
    assert change.trained and not list(Path().iterdir())


def test_a_project_elsewhere_lends_its_features_and_the_caller_stays_put(finished, tmp_path, monkeypatch):
    shutil.copy(finished / "videos/001.mp4", "renamed.mp4")
    monkeypatch.delattr("vidcause.media.encoders.base.Encoder.embed_each")
    assert locate("renamed.mp4", "apple", directory=finished).video_id == "renamed"
    with pytest.raises(UserError, match="Did you mean 'apple'"):
        locate("renamed.mp4", "aple", directory=finished)
    assert Path.cwd() == tmp_path


def test_phrases_alone_are_the_default_method_on_the_sheets_guides(finished, tiny_encoder):
    change = locate(finished / "videos/001.mp4", **PHRASES, encoder=tiny_encoder)
    score = fit("guided", [], load_file(finished / "results/changeit/apple/guides.safetensors"))
    expected = score(vidcause.load_features("apple", "001", directory=finished))
    np.testing.assert_allclose(change.scores, np.exp(expected.log_scores), atol=0.005)
    assert not change.trained and not list(Path().iterdir())


def test_another_encoder_of_the_same_width_is_refused(finished, tiny_encoder, tmp_path):
    video, other = finished / "videos/001.mp4", str(save_tiny_encoder(tmp_path / "other", seed=1))
    with pytest.raises(
        UserError, match=f"trained with the encoder {tiny_encoder}, and cannot read features of {other}"
    ):
        locate(video, weights=finished / WEIGHTS, encoder=other)
    shutil.copytree(tiny_encoder, "moved")
    assert locate(video, weights=finished / WEIGHTS, encoder="moved").trained


def test_an_address_is_downloaded_and_kept_only_in_a_project(project, youtube, tiny_encoder, monkeypatch):
    url = f"https://youtu.be/{youtube.add('apple000001', 'videos/001.mp4')}"
    Path("quick.yaml").write_text(yaml.safe_dump({"encoder": tiny_encoder, "download": QUICK}))
    expected = pytest.approx(as_row(locate("videos/001.mp4", "apple")), rel=0.01)
    for _ in range(2):
        assert as_row(locate(url, "apple", configfile="quick.yaml")) == expected
    assert youtube.asked("media") == ["apple000001"]

    (project / "empty").mkdir()
    monkeypatch.chdir("empty")
    assert as_row(locate(url, weights=project / WEIGHTS, configfile="../quick.yaml")) == expected
    private = f"https://youtu.be/{youtube.add('secret00001', fault='private')}"
    with pytest.raises(UserError, match="secret00001: gone: Private video"):
        locate(private, **PHRASES, configfile="../quick.yaml")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("video", "options", "message"),
    [
        ("videos/001.mp4", {}, "in one way"),
        ("videos/001.mp4", {"category": "apple", **PHRASES}, "in one way"),
        ("videos/001.mp4", PHRASES | {"end": " | "}, "no phrase for end"),
        ("videos/001.mp4", PHRASES | {"method": "paper"}, "needs one"),
        ("videos/001.mp4", {"category": "apple", "method": "guide"}, "Did you mean 'guided'"),
        ("videos/001.mp4", {"weights": "sheet.csv"}, "holds no vidcause weights"),
        ("videos/brief.mp4", {"category": "apple"}, "brief.mp4: too short"),
        ("sheet.csv", {"category": "apple"}, "sheet.csv: undecodable"),
        ("videos", PHRASES, "is a folder"),
        ("elevenchars", PHRASES, "neither a file nor an address"),
        ("https://www.youtube.com/@someone", PHRASES, "not the address of one video"),
    ],
)
def test_bad_input_names_its_cause(project, video, options, message):
    with pytest.raises(UserError, match=message):
        locate(video, **options)


def test_the_command_prints_text_or_json_and_draws_a_picture(finished, capsys):
    noise_video(Path("a $_$ name.mp4"), 6, seed=0)
    words = ["locate", "a $_$ name.mp4", "--category", "apple", "--directory", str(finished)]
    main([*words, "--json"])
    found = json.loads(capsys.readouterr().out)
    [row] = vidcause.load_predictions("apple", directory=finished).query("video_id == '001'").itertuples()
    assert found["action"] == {"time_s": row.action_s, "start_s": row.action_start_s, "stop_s": row.action_stop_s}
    assert found["picture"] == "a $_$ name.locate.jpg" and Image.open(found["picture"]).format == "JPEG"

    main([*words, "--no-picture"])
    assert f"End state at {row.end_s} s, from {row.end_start_s} to" in " ".join(capsys.readouterr().out.split())
    with pytest.raises(SystemExit, match="a picture's name ends in"):
        main([*words, "--picture", "a $_$ name.mp4"])


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, vidcause.cli; sys.exit(bool({'numpy', 'pydantic', 'vidcause.api'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert [getattr(vidcause, name).__name__ for name in vidcause.__all__] == vidcause.__all__
    assert not hasattr(vidcause, "nothing")
