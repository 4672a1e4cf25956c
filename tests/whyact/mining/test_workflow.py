import json
import shutil
import subprocess
from pathlib import Path

import av
import pandas as pd
import pytest
import yaml

from support.videos import noise_video
from support.workflow import ROOT, jobs_run, snakemake
from support.youtube import QUICK
from vidcause.config import parse_config
from vidcause.corpus.ids import remote_video
from vidcause.corpus.video import read_videos, write_videos
from vidcause.errors import BadVideo, UserError
from vidcause.files import read_json
from vidcause.media.video.ffmpeg import add_sound
from vidcause.models import Model
from vidcause.planning.vlogs import vlog_sources
from vidcause.settings import Download, Motion
from vidcause.store.receipts import Audit, Order, receipted
from vidcause.trace import stamp
from vidcause.whyact.jobs import (
    collect_clips,
    count_verbs,
    cut_clips,
    fetch_captions,
    fetch_vlogs,
    list_vlogs,
    mine_vlogs,
    transcribe_vlogs,
)
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.demo import as_json3, as_vtt, speak, write_vlog
from vidcause.whyact.mining.mentions import find_mentions
from vidcause.whyact.mining.settings import Clips, Mentions

CLIPS, VIDEOS = Path("results/whyact/clips.parquet"), Path("results/whyact/videos.parquet")
TEXT = [
    "Welcome back to my little flat in the city.",
    "Today I cleaned the kitchen because my parents are coming.",
    "They will be here at about noon.",
]
QUICK_MOTION = Motion(frame_step=8)  # noise videos have four frames a second


def vlog(name, captions=None, seconds=14, seed=0):
    path = noise_video(Path(f"vlogs/{name}.mp4"), seconds, seed)
    path.with_suffix(".en.vtt").write_text(as_vtt(speak(TEXT)) if captions is None else captions)
    return path


def outcomes(path, key="video_id"):
    return {row[key]: row["reason"].split(":")[0] or row["status"] for row in pd.read_parquet(path).to_dict("records")}


def stages(shard, download=None, **limits):
    """The jobs of one shard, without Snakemake."""
    settings, out = Clips(**{"motion": QUICK_MOTION} | limits), Path("shard.json")
    if download:
        fetch_captions.main(shard, download, out)
    mine_vlogs.main(out if download else shard, Mentions(), sorted(read_actions()), out)
    if download:
        fetch_vlogs.main(out, settings, download, out)
    cut_clips.main(out, settings, out)
    collect_clips.main([out], read_actions(), False, CLIPS, VIDEOS)


def planned():
    list_vlogs.main(("vlogs",), Download(), 128, Path("results/whyact/plan.json"))
    return Path("results/whyact/shards/0.json")


def test_a_folder_goes_to_clips_and_tasks_and_each_bad_video_costs_itself(tmp_path):
    write_vlog(Path("vlogs/-good one.mp4"), TEXT, "srt")
    vlog("brief", as_vtt(speak(TEXT[1:2])))
    vlog("chat", as_vtt(speak(TEXT[:1])))  # the same footage as `brief`, with other captions
    vlog("empty", "")
    vlog("garbled", "<html>")
    vlog("russian", as_vtt(speak(["Сегодня я убираю кухню"])))
    vlog("overrun", seconds=3)
    vlog("broken").write_text("no video")
    vlog("uncaptioned").with_suffix(".en.vtt").unlink()
    config = {"whyact": {"vlogs": ["vlogs"], "speech_model": None}}
    snakemake(tmp_path, config, "results/whyact/labelling/tasks.json")

    assert outcomes(VIDEOS) == {
        "-good one": "kept",
        "brief": "no clip kept",
        "broken": "undecodable",
        "chat": "no action near a causal marker",
        "empty": "empty captions",
        "garbled": "malformed captions",
        "overrun": "captions longer than the video",
        "russian": "not English",
        "uncaptioned": "no captions",
    }
    assert outcomes(CLIPS) == {"-good one": "kept", "brief": "too short"}
    clip = pd.read_parquet(CLIPS).iloc[0]
    assert [clip.sentence_before, clip.sentence, clip.sentence_after] == TEXT
    assert (clip.action, clip.marker, tuple(clip.reasons)) == ("clean", "because", read_actions()["clean"])
    with av.open(clip.path) as container:
        assert container.streams.audio
        assert container.duration / av.time_base == pytest.approx(clip.end_s - clip.start_s, abs=0.2)
    (task,) = json.loads(Path("results/whyact/labelling/tasks.json").read_bytes())
    assert task["data"]["clip"] == "/data/local-files/?d=" + clip.path.removeprefix("results/")

    assert jobs_run(snakemake(tmp_path, config, CLIPS, "--dry-run")) == []
    Path(clip.path).unlink()
    assert "cut_clips" in jobs_run(snakemake(tmp_path, config, CLIPS, "--dry-run"))


@pytest.mark.parametrize("source", ["vlogs", "vlogs/a.mp4"])
def test_captions_that_appear_or_change_outdate_the_listing(source):
    captions, plan = vlog("a").with_suffix(".en.vtt"), Path("results/whyact/plan.json")
    captions.unlink()
    order = Order("list_vlogs", [], [str(plan)], {})
    for text in ("WEBVTT", as_vtt(speak(TEXT))):
        with receipted(order):
            list_vlogs.main((source,), Download(), 128, plan)
        assert not Audit().outdated(order)
        captions.write_text(text)
        assert Audit().outdated(order)


def test_a_failure_of_speech_stays_in_its_stage(monkeypatch):
    def broken(_):
        raise BadVideo("undecodable: no sound")

    video, model = vlog("a"), Path("whisper.json")
    video.with_suffix(".en.vtt").unlink()
    monkeypatch.setattr(transcribe_vlogs, "read_model", lambda _: Model(name="w", folder=Path(), revision="1"))
    monkeypatch.setattr(transcribe_vlogs, "_transcriber", lambda _: broken)
    transcribe_vlogs.main(planned(), model, Path("speech.json"))
    assert read_videos(Path("speech.json"))[0].status == "failed"
    vlog("a")  # the same file, now with captions
    stages(planned())
    assert outcomes(VIDEOS) == {"a": "kept"}


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_a_channel_goes_to_clips_and_only_videos_with_a_candidate_are_downloaded(tmp_path, youtube):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "110", "-w", "speech.wav", " ".join(TEXT)], check=True)
    add_sound(noise_video(Path("noise.mp4"), 14), Path("speech.wav"), Path("spoken.mp4"))
    ids = [
        youtube.add("captioned00", seconds=14, automatic={"en-orig": {"json3": as_json3(speak(TEXT))}}),
        youtube.add("spoken00000", "spoken.mp4"),
        youtube.add("longchat000", duration=7200, manual={"en": {"vtt": as_vtt(speak(TEXT[:1]))}}),
        youtube.add("private0000", fault="private"),
    ]
    whyact = {"vlogs": [youtube.channel("vlogs", ids)], "speech_model": "openai/whisper-tiny"}
    whyact["clips"] = {"min_duration_s": 5, "motion": QUICK_MOTION.model_dump()}
    snakemake(tmp_path, {"download": QUICK, "whyact": whyact}, CLIPS, "results/whyact/fetched.txt")

    expected = ["kept", "kept", "no action near a causal marker", "gone"]
    assert outcomes(VIDEOS) == dict(zip(ids, expected, strict=True))
    clips = pd.read_parquet(CLIPS)
    assert clips.action.tolist() == ["clean", "clean"]
    for path in clips.path:
        with av.open(path) as container:
            assert container.streams.audio and container.streams.video
    assert set(youtube.asked("media")) == set(ids[:2])


def test_a_new_threshold_needs_no_video():
    video, shard = vlog("a"), planned()
    stages(shard)
    first = pd.read_parquet(CLIPS).iloc[0]
    made = stamp(first.path)
    video.write_text("whatever decodes this fails")
    stages(shard, motion=Motion(frame_step=8, max_correlation=first.motion - 0.01))
    assert outcomes(CLIPS, "clip_id") == {first.clip_id: "static"}
    stages(shard, min_duration_s=0, max_duration_s=5)
    assert outcomes(CLIPS, "clip_id") == {first.clip_id: "too long"}
    stages(shard)
    assert outcomes(CLIPS, "clip_id") == {first.clip_id: "kept"} and stamp(first.path) == made


def test_edited_captions_are_mined_and_a_damaged_clip_is_cut_again():
    video = vlog("a")
    stages(planned())
    clip = Path(pd.read_parquet(CLIPS).path[0])
    whole = clip.read_bytes()
    clip.write_bytes(whole[:100])
    video.with_suffix(".en.vtt").write_text(as_vtt(speak(TEXT)).replace("cleaned", "painted"))
    stages(planned())
    assert outcomes(CLIPS, "action") == {"paint": "kept"}
    assert clip.read_bytes() == whole


def test_a_failed_download_waits_and_deleted_downloads_are_not_fetched_again(youtube):
    captions = {"en": {"vtt": as_vtt(speak(TEXT))}}
    video = youtube.add("video000001", seconds=14, manual=captions, fault="403")
    download, shard = Download(**QUICK), Path("list.json")
    write_videos(shard, [remote_video(video)])
    with pytest.raises(UserError, match="1 of 1 vlogs are still pending"):
        stages(shard, download)
    collect_clips.main([Path("shard.json")], read_actions(), True, CLIPS, VIDEOS)
    assert outcomes(CLIPS) == {video: "video pending"} and read_videos(Path("shard.json"))[0].status == "pending"

    youtube.uploads[video].fault = None
    stages(shard, download)
    clips, asked = pd.read_parquet(CLIPS), len(youtube.requests)
    shutil.rmtree(download.folder)
    stages(shard, download)
    assert outcomes(CLIPS) == {video: "kept"} and pd.read_parquet(CLIPS).equals(clips)
    assert len(youtube.requests) == asked


def test_every_verb_is_counted_with_its_clips():
    vlog("a", as_vtt(speak([*TEXT, "Now let us sit down here.", "We rest a little."])), seconds=20)
    mine_vlogs.main(planned(), Mentions(), ["clean"], Path("mined.json"))
    count_verbs.main(Path("mined.json"), Mentions(), Clips(), Path("verbs.json"))
    clips = read_json(Path("verbs.json"))["clips"]
    assert {verb: clips[verb] for verb in ("clean", "come", "sit", "rest")} == {
        "clean": 1,
        "come": 1,
        "sit": 0,
        "rest": 0,
    }


def test_the_demos_text_holds_its_planted_actions():
    vlogs = yaml.safe_load((ROOT / "resources/demo/vlogs.yaml").read_bytes()).values()
    words = [[word for line in speak(vlog["text"]) for word in line] for vlog in vlogs]
    found = [[mention.action for mention in find_mentions(spoken, read_actions(), Mentions())] for spoken in words]
    assert found == [["drink", "clean", "walk"], ["cook", "read"], ["write", "buy"], ["sleep"], []]


def test_a_config_with_other_data_gets_an_error_and_not_the_demo():
    with pytest.raises(UserError, match="needs vlogs"):
        vlog_sources(parse_config({"changeit": {"categories": "categories.csv"}}))
