import errno
import shutil
from pathlib import Path

import av
import pytest

from support.youtube import QUICK
from vidcause.corpus.download import download_videos
from vidcause.corpus.ids import remote_video
from vidcause.corpus.verdicts import Blocked
from vidcause.errors import UserError
from vidcause.settings import Download

FOLDER = Path("resources/downloads")


def fetch(ids, kind="videos", max_duration_s=None, **options):
    return download_videos([remote_video(name) for name in ids], kind, Download(**QUICK | options), max_duration_s)


def outcomes(videos):
    return [(video.status, video.reason.split(":")[0]) for video in videos]


def uploads(youtube, count, prefix="video", **facts):
    return [youtube.add(f"{prefix}{number:06}", **facts) for number in range(count)]


@pytest.mark.parametrize(
    ("kind", "formats", "streams"),
    [
        ("videos", ["134"], ["video"]),
        ("audio", ["139"], ["audio"]),
        ("videos_with_sound", ["134", "140"], ["video", "audio"]),
    ],
)
def test_each_kind_takes_small_streams_once(youtube, kind, formats, streams):
    if len(formats) > 1 and not shutil.which("ffmpeg"):
        pytest.skip("joining streams needs the ffmpeg program")
    ids = uploads(youtube, 1, seconds=7, title="Apples")
    (video,) = fetch(ids, kind)
    assert (video.status, video.title, round(video.duration_s)) == ("kept", "Apples", 7)
    with av.open(video.path) as container:
        assert [stream.type for stream in container.streams] == streams
    assert fetch(ids, kind) == [video]
    assert [request.detail for request in youtube.requests] == [None, *formats]


def test_sound_without_ffmpeg_is_a_fault_of_the_set_up(youtube, monkeypatch):
    monkeypatch.setenv("PATH", "")
    ids = uploads(youtube, 1)
    with pytest.raises(UserError, match="needs the `ffmpeg` program"):
        fetch(ids, "videos_with_sound")
    assert outcomes(fetch(ids)) == [("kept", "")]


@pytest.mark.parametrize(("times", "outcome"), [(1, ("kept", "")), (float("inf"), ("failed", "retries exhausted"))])
def test_a_bad_transfer_leaves_no_file_and_fails_its_video_only_if_it_recurs(youtube, times, outcome):
    faults = ["403", "500", "cut_off", "truncated", "short"]
    ids = [youtube.add(f"video{n:06}", fault=fault, seconds=8, times=times) for n, fault in enumerate(faults)]
    videos = fetch([*ids, *uploads(youtube, 1, "last_")], retries=0)
    assert outcomes(videos) == [*[outcome] * 5, ("kept", "")]
    assert sorted(map(str, FOLDER.rglob("*.mp4*"))) == sorted(video.path for video in videos if video.path)


def test_passing_errors_are_retried_after_longer_and_longer_waits(youtube):
    ids = uploads(youtube, 1, fault="403", times=2)
    assert outcomes(fetch(ids, retries=2, backoff_s=0.2)) == [("kept", "")]
    first, second, third = (request.time for request in youtube.requests if request.kind == "watch")
    assert second - first >= 0.2 and third - second >= 0.4


def test_the_duration_filter_acts_as_early_as_the_length_is_known(youtube):
    told = youtube.add("told0000000", seconds=12)
    untold = youtube.add("untold00000", seconds=12, duration_in=())
    exact = youtube.add("exact000000", seconds=10)
    live = youtube.add("live0000000", live_status="is_upcoming")
    ids = [told, untold, exact, live]
    for _ in range(2):
        found = outcomes(fetch(ids, max_duration_s=10))
        assert found == [("dropped", "too long"), ("dropped", "too long"), ("kept", ""), ("dropped", "live")]
        assert (youtube.asked("watch"), youtube.asked("media")) == (ids, [untold, exact])

    assert outcomes(fetch(ids[:3], max_duration_s=20)) == [("kept", "")] * 3
    assert youtube.asked("media") == [untold, exact, told]


@pytest.mark.parametrize("fault", ["bot", "429", "rate_limit", "hidden_429"])
def test_a_block_that_is_not_waited_out_stops_at_once_and_marks_nothing(youtube, fault):
    ids = uploads(youtube, 3)
    youtube.block_after(1, fault)
    with pytest.raises(Blocked, match="run the same command"):
        fetch(ids, block_waits=0)
    assert youtube.asked("watch") == ids[:2]
    youtube.unblock()
    assert outcomes(fetch(ids)) == [("kept", "")] * 3
    assert youtube.asked("media") == ids


def test_many_removed_videos_in_a_row_do_not_stop_the_run_for_good(youtube):
    ids = [*uploads(youtube, 1), *uploads(youtube, 7, "gone_", fault="unavailable"), *uploads(youtube, 1, "last_")]
    assert [video.status for video in fetch(ids)] == ["kept", *["failed"] * 7, "kept"]


def test_a_dead_server_stops_the_run_and_the_next_run_gets_further(youtube):
    ids = [*uploads(youtube, 11, fault="500"), *uploads(youtube, 1, "last_")]
    with pytest.raises(Blocked, match="network is down"):
        fetch(ids, retries=0, block_waits=0)
    assert [video.status for video in fetch(ids, retries=0, block_waits=0)] == [*["failed"] * 11, "kept"]


def test_a_refused_video_stays_pending_until_a_file_has_come_from_youtube(youtube):
    odd = youtube.add("odd00000000", fault="unavailable")
    elsewhere = f"{youtube.url}/media/{youtube.add('other000000')}/134/a.mp4"
    assert outcomes(fetch([odd, elsewhere])) == [("pending", "unavailable"), ("kept", "")]
    fetch(uploads(youtube, 1))
    assert outcomes(fetch([odd])) == [("failed", "unavailable")]


def test_after_a_block_the_other_jobs_of_the_run_send_nothing(youtube, monkeypatch):
    ids = uploads(youtube, 3)
    youtube.block_after(1)
    monkeypatch.setenv("VIDCAUSE_RUN", "first")
    assert [video.status for video in fetch(ids[:2], allow_missing=True, block_waits=0)] == ["kept", "pending"]
    youtube.unblock()
    assert outcomes(fetch(ids[2:], allow_missing=True)) == [("pending", "not downloaded yet")]
    assert youtube.asked("watch") == ids[:2]
    monkeypatch.setenv("VIDCAUSE_RUN", "second")
    assert outcomes(fetch(ids)) == [("kept", "")] * 3


def test_a_file_that_was_cut_on_disk_is_fetched_again(youtube):
    ids = uploads(youtube, 1)
    file = Path(fetch(ids)[0].path)
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    assert Path(fetch(ids)[0].path).read_bytes() == whole


def test_a_full_disk_stops_the_run_and_marks_nothing(youtube, monkeypatch):
    ids = uploads(youtube, 1)
    with monkeypatch.context() as patch:
        patch.setattr("yt_dlp.downloader.common.sanitize_open", lambda name, mode: (open("/dev/full", mode, 0), name))  # noqa: PTH123, SIM115
        with pytest.raises(UserError, match=f"Cannot write to {FOLDER}.*Errno {errno.ENOSPC}"):
            fetch(ids)
    assert not list(FOLDER.glob("videos/*"))
    assert outcomes(fetch(ids)) == [("kept", "")]


def test_titles_and_ids_reach_no_path(youtube, tmp_path):
    title = "../../$(touch hacked); %(id)s `x` \u202e"
    (video,) = fetch([youtube.add("-rf________", title=title)])
    assert (video.title, video.path) == (title, str(FOLDER / "videos/youtube--rf________.mp4"))
    assert [path.name for path in tmp_path.iterdir()] == ["resources"]
