import hashlib
import json
from pathlib import Path

import pytest

from support.server import serve
from vidcause.config import parse_config
from vidcause.errors import UserError
from vidcause.planning import reasons as inputs
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.jobs import fetch_whyact_annotations

RECORD = {
    "sentence": "so I clean it",
    "verb_pos_sentence": 5,
    "video": "kitchen",
    "time_s": "0:01:02.500000",
    "time_e": "1:00:00",
    "reasons": ["habit", "remove dirt", NO_REASON],
    "answers": ["remove dirt"],
}


def read(*changes, text=None):
    Path("dev.json").write_text(text or json.dumps({"clean": [RECORD | change for change in changes]}), "utf-8")
    return read_annotations(Path("dev.json"))


def test_a_record_becomes_a_clip_and_twins_get_their_own_ids():
    found = read({}, {})
    clip = found.clips[0]
    assert (clip.reasons, clip.start_s, clip.end_s) == (("habit", "remove dirt"), 62.5, 3600)
    assert clip.passage().verb == "clean"
    assert found.answers[0].tolist() == [False, True, False]
    assert clip.clip_id != found.clips[1].clip_id


@pytest.mark.parametrize(
    "change",
    [
        {"answers": [" Remove  Dirt"]},
        {"reasons": ["habit", "remove dirt"]},
        {"reasons": ["I cannot find any reason", "habit", "remove dirt"]},
        {"time_s": 62.5, "time_e": "60:00", "verb_pos_sentence": "5"},
        {"sentence_before": None, "annotator": "a model"},
    ],
)
def test_other_spellings_give_the_same_clip(change):
    plain, found = read({}), read(change)
    assert found.clips == plain.clips
    assert found.answers[0].tolist() == plain.answers[0].tolist()


def test_no_answer_means_no_reason_and_a_byte_order_mark_is_read():
    assert read(text="\ufeff" + json.dumps({"clean": [RECORD | {"answers": []}]})).answers[0].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answers": ["remove dirty"]}, "'remove dirty' is not among its reasons. Did you mean 'remove dirt'"),
        ({"sentence": " "}, "its sentence is empty"),
        ({"verb_pos_sentence": 13}, "at character 13, but its sentence has only 13"),
        ({"reasons": [NO_REASON], "answers": []}, "no candidate reason"),
        ({"reasons": ["remove dirt", "Remove dirt"]}, "listed twice"),
        ({"time_e": "0:00:10"}, "not after its start"),
        ({"time_s": "soon"}, "'time_s': 'soon' is not a time"),
        ({"answers": "habit"}, "'answers': Input should be a valid list"),
        ({"sentence_befor": "hello"}, "Did you mean 'sentence_before'"),
    ],
)
def test_a_bad_record_is_named(change, message):
    with pytest.raises(UserError, match=rf"dev.json, clip 1 of 'clean'.*{message}"):
        read({}, change)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"clean": [}', "line 1, column 12"), ("[]", "should map each action"), ('{"a": [], "A": []}', "appears twice")],
)
def test_a_bad_file_is_named(text, message):
    with pytest.raises(UserError, match=f"dev.json.*{message}"):
        read(text=text)


def test_the_pinned_digests_are_those_of_the_published_files(test_data):
    config = parse_config({"whyact": {"annotations": test_data / "whyact"}})
    assert inputs.dataset_name(config) == "WhyAct"


def test_the_download_is_verified_and_kept(monkeypatch):
    monkeypatch.setattr(
        fetch_whyact_annotations, "SHA256", {"dev.json": hashlib.sha256(b"{}").hexdigest(), "test.json": "0" * 64}
    )
    with serve(lambda path, headers: (200, b"{}")) as url:
        monkeypatch.setattr(fetch_whyact_annotations, "URL", url)
        with pytest.raises(UserError, match=r"test\.json is not the published file"):
            fetch_whyact_annotations.main(Path("downloads"), [Path("dev.json"), Path("test.json")])
    Path("dev.json").unlink()
    fetch_whyact_annotations.main(Path("downloads"), [Path("dev.json")])
    assert Path("dev.json").read_text() == "{}"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"changeit": {"categories": "sheet.csv"}}, "needs WhyAct data"),
        ({"whyact": {"annotations": "nowhere"}}, "nowhere/dev.json does not exist"),
        ({"whyact": {"methods": ["fusoin"]}}, "Did you mean 'fusion'"),
        ({"whyact": {"vlogs": "vlogs", "methods": ["nli"]}}, "'nli' needs `annotations`"),
    ],
)
def test_a_config_that_cannot_run_says_why(config, message):
    with pytest.raises(UserError, match=message):
        inputs.annotation_files(parse_config(config))
