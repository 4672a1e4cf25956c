"""yt-dlp's own YouTube extractors on made-up responses."""

import random
import re
import time
from pathlib import Path

import pytest

from support.innertube import OUTCOMES, TRAILER
from support.youtube import QUICK
from vidcause.corpus import youtube
from vidcause.corpus.captions.youtube import download_captions
from vidcause.corpus.download import download_videos
from vidcause.corpus.ids import remote_video
from vidcause.corpus.listing import read_listing
from vidcause.corpus.verdicts import Blocked
from vidcause.errors import UserError, reason_kind
from vidcause.settings import Download

KEPT = ("kept", "")
GOOD = [f"good{number:07}" for number in range(50)]
COOKIES = "".join(f".youtube.com\tTRUE\t/\tTRUE\t{{}}\t{name}\ts3cret\n" for name in ("LOGIN_INFO", "SAPISID"))


def fetch(ids, kind="videos", **options):
    videos, download = [remote_video(name) for name in ids], Download(**QUICK | {"retries": 0} | options)
    found = download_captions(videos, download) if kind == "captions" else download_videos(videos, kind, download)
    return [(video.status, reason_kind(video.reason)) for video in found]


def recorded_losses():
    return [path.name for path in Path("resources/downloads").glob("*/*.json") if '"failed"' in path.read_text()]


def test_every_refusal_costs_its_own_video_alone_and_is_not_asked_about_again(innertube):
    faults = {innertube.add(fault.ljust(11, "_")[:11], fault): outcome for fault, outcome in OUTCOMES.items()}
    ids = [GOOD[0], *faults, GOOD[1]]
    assert dict(zip(ids, fetch(ids), strict=True)) == faults | dict.fromkeys(GOOD[:2], KEPT)
    assert not any(TRAILER in request for request in innertube.asked("media"))
    asked = innertube.asked("watch")
    assert fetch(ids) == [KEPT, *faults.values(), KEPT] and innertube.asked("watch") == asked
    assert not any("t0ken" in path.read_text() for path in Path("resources/downloads").rglob("*.json"))


@pytest.mark.parametrize("fault", ["sabr", "content", "sign_in", "bot"])
def test_an_odd_video_that_comes_first_keeps_no_other_waiting(innertube, fault):
    assert fetch([innertube.add("odd00000000", fault), GOOD[0]]) == [OUTCOMES[fault], KEPT]


@pytest.mark.parametrize("fault", ["bot", "rate_limit", "429", "offline", "media_403", "sign_in", "content"])
def test_a_block_that_lasts_marks_no_video(innertube, fault):
    innertube.block(after=1, fault=fault)
    with pytest.raises(Blocked, match="run the same command"):
        fetch(GOOD[:3], block_waits=1)
    assert not recorded_losses()


@pytest.mark.parametrize("seed", range(6))
def test_a_block_that_passes_costs_no_video_wherever_it_starts_and_ends(innertube, seed):
    rng = random.Random(seed)
    ids = [GOOD[0], *rng.sample([*GOOD[1:5], innertube.add("odd00000000", "unavailable")], 5)]
    fault = rng.choice(["bot", "unavailable", "sign_in", "media_403"])
    innertube.block(after=rng.randint(1, 6), requests=rng.randint(1, 8), fault=fault)
    assert [status for status, _ in fetch(ids, block_waits=12)] == ["kept" if v in GOOD else "failed" for v in ids]


def test_pauses_grow_up_to_the_limit_and_say_when_they_end(innertube, monkeypatch, caplog):
    pauses = []
    monkeypatch.setattr(youtube.time, "sleep", lambda seconds: pauses.append(seconds / 60) if seconds > 60 else None)
    innertube.block(after=1, requests=1)
    innertube.block(after=3)
    with pytest.raises(Blocked):
        download_videos([remote_video(name) for name in GOOD[:4]], "videos", Download())
    assert pauses == [15, 15, 30, 60, 120, 240, 480]
    assert re.search(r"blocking this address \(Sign in.*Trying again on \w+ \d\d:\d\d \(pause 6 of 6\)", caplog.text)


def test_no_format_for_any_video_is_a_fault_of_the_set_up(innertube):
    innertube.block(after=1, fault="sabr")
    with pytest.raises(UserError, match="pip install -U"):
        fetch(GOOD[:3])
    assert not recorded_losses()


def test_a_video_that_came_before_and_is_gone_now_is_no_sign_of_a_block(innertube):
    fetch(GOOD[:2])
    innertube.add(GOOD[1], "removed")
    assert fetch([innertube.add("odd00000000", "unavailable")], block_waits=0) == [("failed", "unavailable")]


@pytest.mark.parametrize(("kind", "tracks"), [("audio", ["en"]), ("videos_with_sound", ["picture", "en"])])
def test_a_dubbed_video_gives_its_original_sound(innertube, kind, tracks):
    assert fetch([innertube.add(GOOD[0], dubbed=True)], kind) == [KEPT]
    assert [request.split()[1] for request in innertube.asked("media")] == tracks


def test_the_player_script_is_fetched_once_for_all_videos(innertube):
    fetch(GOOD[:1])
    once = innertube.asked("script")
    fetch(GOOD[1:5])
    assert once and innertube.asked("script") == once * 2


def test_each_warning_is_shown_once_in_a_run(innertube, monkeypatch, caplog):
    monkeypatch.setenv("VIDCAUSE_RUN", "one")
    monkeypatch.setattr("yt_dlp.utils._jsruntime.DenoJsRuntime._info", lambda runtime: None)
    for name in ("odd00000000", "odd00000001"):
        fetch([innertube.add(name, "sabr")])
    assert caplog.text.count("No supported JavaScript runtime") == caplog.text.count("SABR-only") == 1


def test_cookies_that_youtube_withdraws_stop_every_job_of_the_run(innertube, monkeypatch):
    monkeypatch.setenv("VIDCAUSE_RUN", "one")
    Path("cookies.txt").write_text(COOKIES.format(0, 0))
    ids = [GOOD[0], innertube.add(GOOD[1], "logged_out"), GOOD[2]]
    for shard in (ids, GOOD[3:5]):
        with pytest.raises(UserError, match=r"cookies in cookies\.txt are no longer valid"):
            fetch(shard, cookies="cookies.txt", allow_missing=True)
    assert innertube.asked("watch") == ids[:2] and not recorded_losses()


def test_a_login_that_has_expired_sends_nothing(innertube):
    Path("cookies.txt").write_text(COOKIES.format(int(time.time()) - 60, 0))
    with pytest.raises(UserError, match="no longer valid"):
        fetch(GOOD[:1], cookies="cookies.txt")
    assert not innertube.asked("watch")


def test_withheld_captions_are_not_taken_for_none(innertube):
    ids = [innertube.add("withheld000", "po_token"), GOOD[0]]
    assert fetch(ids, "captions") == [("failed", "retries exhausted"), KEPT]


@pytest.mark.parametrize(("times", "count"), [(4, 50), (1e9, 40)])  # yt-dlp itself asks four times
def test_a_channel_is_listed_up_to_a_page_that_always_fails(innertube, caplog, times, count):
    source = innertube.channel(GOOD, bad_page=2, times=times)
    assert [video.video_id for video in read_listing(source, Download(**QUICK | {"retries": 0}))] == GOOD[:count]
    assert ("breaks off after 40 videos" in caplog.text) == (count == 40)
