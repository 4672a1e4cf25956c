import json
from pathlib import Path

import pytest
import yaml

from support.reasons import run_reason_jobs
from support.videos import noise_video
from support.youtube import QUICK
from vidcause import Explanation, Reason, Statement, UserError, load_clips, why
from vidcause.cli import main
from vidcause.cli.why import as_text
from vidcause.files import read_json, write_json
from vidcause.settings import Download
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.jobs import (
    collect_clips,
    cut_clips,
    list_vlogs,
    mine_vlogs,
)
from vidcause.whyact.methods.fusion.coefficients import SHIPPED
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.demo import as_vtt, speak
from vidcause.whyact.settings import WhyAct

LINES = speak(
    [
        "Welcome back to my little flat in the city.",
        "Today I cleaned the kitchen because my parents are coming.",
        "They will be here at about noon, and they will stay in the spare room for the whole of the week.",
        "Now I am reading a book.",
    ]
)


@pytest.fixture(autouse=True)
def _own_log_handlers(monkeypatch):
    """The command adds one, which would outlive the output that it writes to."""
    monkeypatch.setattr("vidcause.progress.log.handlers", [])


@pytest.fixture
def settings(tiny):
    """Written to config.yaml. Fusion joins the tiny models' noise with real coefficients."""
    models = {"choice_model": tiny.t5.name, "entailment_model": tiny.nli.name, "sentence_model": tiny.sentence.name}
    write_json(Path("fusion.json"), read_json(SHIPPED / "small.json") | {"models": list(models.values())})
    whyact = {
        "fusion": models | {"coefficients": "fusion.json"},
        "clips": {"motion": {"frame_step": 8}},
        "precision": "float32",
        "speech_model": None,
    }
    Path("config.yaml").write_text(yaml.safe_dump({"whyact": whyact, "download": QUICK}))
    return WhyAct(**whyact)


@pytest.fixture
def vlog():
    path = noise_video(Path("vlogs/day.mp4"), 20)
    path.with_suffix(".en.vtt").write_text(as_vtt(LINES))
    return path


def run_the_rules(settings):
    shard, clips, actions = Path("shard.json"), Path("results/whyact/clips.parquet"), read_actions()
    list_vlogs.main(("vlogs",), Download(), 128, Path("results/whyact/plan.json"))
    mine_vlogs.main(Path("results/whyact/shards/0.json"), settings.mentions, sorted(actions), shard)
    cut_clips.main(shard, settings.clips, shard)
    collect_clips.main([shard], actions, False, clips, Path("videos.parquet"))
    predictions, _ = run_reason_jobs(settings, mined=clips)
    return predictions.query("method == 'fusion'").set_index("reason")


def test_it_answers_as_the_rules_do_and_leaves_nothing_behind(settings, vlog):
    before = set(Path().rglob("*"))
    [found] = why(vlog, need_marker=True)
    assert set(Path().rglob("*")) == before

    expected = run_the_rules(settings)
    [clip] = load_clips().itertuples()
    assert (found.action, found.time_s, found.start_s, found.end_s) == ("clean", clip.verb_s, clip.start_s, clip.end_s)
    chances = {reason.text: reason.probability for reason in found.reasons}
    assert chances | {NO_REASON: found.no_reason} == pytest.approx(expected.score.to_dict(), abs=1e-5)
    assert [reason.predicted for reason in found.reasons] == expected.predicted[list(chances)].tolist()
    assert list(chances.values()) == sorted(chances.values(), reverse=True)


def test_an_address_needs_only_its_captions(settings, vlog, youtube, capsys):
    name = youtube.add("vlog0000001", seconds=20, manual={"en": {"vtt": as_vtt(LINES)}})
    main(["why", f"https://youtu.be/{name}", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert [(found["action"], found["marker"]) for found in printed] == [("clean", "because"), ("read", None)]
    assert printed == json.loads(json.dumps([found.to_dict() for found in why(vlog)]))
    with pytest.raises(UserError, match="mute0000001: no captions"):
        why(f"https://youtu.be/{youtube.add('mute0000001')}")
    assert not youtube.asked("media") and not Path("resources").exists()


def test_a_sheet_of_ones_own(settings, vlog, capsys):
    sheet = Path("actions.csv")
    sheet.write_text("action,reasons\nstay,a visit | a storm\n")
    [found] = why(vlog, actions=sheet)
    assert {reason.text for reason in found.reasons} == {"a visit", "a storm"}
    sheet.write_text("action,reasons\nswim,exercise\n")
    main(["why", str(vlog), "--actions", str(sheet)])
    assert "mentions no action" in capsys.readouterr().out
    sheet.write_text("action,reasons\nswimming,exercise\n")
    with pytest.raises(UserError, match="Write 'swim'"):
        why(vlog, actions=sheet)


def test_captions_of_another_video_are_refused(settings, vlog):
    noise_video(vlog, 4)
    with pytest.raises(UserError, match=r"day\.mp4: captions longer than the video"):
        why(vlog)
    vlog.with_suffix(".en.vtt").unlink()
    with pytest.raises(UserError, match=r"day\.mp4: no captions"):
        why(vlog)


def test_any_verb_is_quoted_and_the_sheet_may_list_no_reasons_yet(settings, vlog):
    vlog.with_suffix(".en.vtt").write_text(as_vtt(speak(["I put on some body butter because my feet are cracked."])))
    Path("actions.csv").write_text("action,reasons\nput on,\n")
    for options in ({}, {"quotes_only": True}, {"actions": "actions.csv"}):
        [found] = why(vlog, **options)
        assert (found.action, found.reasons) == ("put on", ())
        assert [quote.reason for quote in found.quotes] == ["my feet are cracked"]


def test_the_text_gives_the_quotes_then_the_predicted_reasons_and_no_control_character():
    reasons = (Reason("guests", 0.8, True), Reason("habit", 0.1, False))
    quote = Statement(65.9, "clean", None, False, "clean", "\x1bthey come", "because", 0.9, 65, 70)
    assert as_text([Explanation("clean", 65.9, 60, 70, "I \x1bclean.", None, reasons, 0.2, (quote,))]).split("\n") == [
        "In the speaker's words:",
        ' 1:05 "clean" <- "they come" (0.90)',
        "",
        "Listed reasons:",
        ' 1:05 clean: "I clean."',
        "      0.80  guests",
    ]
    text = as_text([Explanation("clean", 0, 0, 9, "I clean.", None, reasons[1:], 0.7)])
    assert text.endswith("0.70  none of the listed reasons")
