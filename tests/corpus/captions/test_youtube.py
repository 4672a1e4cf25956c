from pathlib import Path

from support.youtube import QUICK
from vidcause.corpus.captions.files import read_captions
from vidcause.corpus.captions.youtube import download_captions
from vidcause.corpus.ids import remote_video
from vidcause.settings import Download


def track(text):
    return {"vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{text}\n"}


def fetch(*ids):
    videos = download_captions([remote_video(video_id) for video_id in ids], Download(**QUICK))
    return [read_captions(Path(v.path))[0].text if v.path else f"{v.status}: {v.reason.split(':')[0]}" for v in videos]


def test_the_track_that_is_chosen_and_that_nothing_is_fetched_twice(youtube):
    json3 = {"json3": '{"events": [{"tStartMs": 0, "segs": [{"utf8": "json3"}]}]}'}
    cases = {
        "manual": {"manual": {"de": track("x"), "en-GB": track("manual")}, "automatic": {"en-orig": track("x")}},
        "heard": {"automatic": {"en": track("x"), "en-orig": track("heard")}},
        "json3": {"automatic": {"en": track("x") | json3}},
        "dubbed": {"automatic": {"de-orig": track("x"), "en-orig": track("dubbed")}},
        "dropped: not English": {"automatic": {"de-orig": track("x"), "en": track("translated")}},
        "dropped: no captions": {"manual": {"live_chat": {"json": "{}"}}},
        "failed: gone": {"fault": "private"},
    }
    ids = [youtube.add(f"video{n:06}", **facts) for n, facts in enumerate(cases.values())]
    assert fetch(*ids) == list(cases)
    asked = len(youtube.requests)
    assert fetch(*ids) == list(cases)
    assert len(youtube.requests) == asked
    assert not youtube.asked("media")


def test_withheld_captions_stay_pending_and_come_later(youtube):
    video = youtube.add("video000001", automatic={"en": track("late")}, fault="empty_captions", times=2)
    assert fetch(video) == ["pending: retries exhausted"]
    assert fetch(video) == ["late"]


def test_a_rate_limit_on_captions_is_waited_out(youtube):
    video = youtube.add("video000001", automatic={"en": track("late")}, fault="captions_429", times=1)
    assert fetch(video) == ["late"]
