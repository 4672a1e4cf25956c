import subprocess
from pathlib import Path

import av
import numpy as np
import pytest

from support.recordings import decode_all, join
from vidcause.errors import BadVideo, UserError
from vidcause.media.video import ffmpeg
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.timeline import read_timeline


def cut(source, start_s, end_s, target):
    cut_clip(source, read_timeline(source), start_s, end_s, target)


def loud_span(path):
    ffmpeg.extract_sound(path, Path("sound"), 8000)
    loud = np.flatnonzero(np.abs(np.fromfile("sound", "<i2").astype(int)) > 5000) / 8000
    return [loud[0], loud[-1]]


def clock(name, *options):
    """8 s with one keyframe: second t is grey 40 + 20 t, and only second 4 has a sound."""
    picture = "nullsrc=s=64x36:r=25:d=8,format=yuv420p,geq=lum='40+20*floor(T)':cb=128:cr=128"
    sound = "aevalsrc='sin(2000*t)*between(t,4,5)':d=8:s=16000"
    sources = ["-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound]
    subprocess.run([ffmpeg.find_program(), "-v", "error", *sources, *options, "-g", "999", f"./{name}"], check=True)
    return Path(name)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("-a b's.mp4", ["-pix_fmt", "yuv420p10le", "-output_ts_offset", "10"]),
        ("a.webm", ["-vf", "scale=63:35"]),
        ("a.ts", ["-c:v", "libx264"]),
    ],
)
def test_a_clip_suits_a_browser_and_starts_at_the_right_moment(name, options):
    clip = Path("clip.mp4")
    cut(clock(name, *options), 3.5, 6.5, clip)
    with av.open(str(clip)) as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        assert (video.codec_context.name, audio.codec_context.name) == ("h264", "aac")
        assert video.codec_context.pix_fmt == "yuv420p"
        seconds = np.array([round((frame.to_ndarray()[0, 0] - 40) / 20) for frame in container.decode(video)])
    assert np.bincount(seconds).tolist() == pytest.approx([0, 0, 0, 12, 25, 25, 13], abs=2)
    assert clip.read_bytes().index(b"moov") < clip.read_bytes().index(b"mdat")
    assert loud_span(clip) == pytest.approx([0.5, 1.5], abs=0.1)


@pytest.mark.parametrize("second_starts_s", [0, 100])
def test_sound_stays_with_the_picture_after_a_join(second_starts_s):
    first = clock("a.ts", "-c:v", "libx264", "-c:a", "aac", "-ar", "48000", "-af", "volume=0")
    second = clock("b.ts", "-c:v", "libx264", "-c:a", "aac", "-ar", "48000", "-output_ts_offset", str(second_starts_s))
    joined = join("joined.ts", first, second)
    assert loud_span(joined) == pytest.approx([12, 13], abs=0.15)
    cut(joined, 11, 14, Path("clip.mp4"))
    assert loud_span(Path("clip.mp4")) == pytest.approx([1, 2], abs=0.15)
    assert decode_all("clip.mp4")[37][0, 0, 0] == pytest.approx((120 - 16) * 255 / 219, abs=5)


@pytest.mark.parametrize("name", ["a.ts", "a.mkv"])
def test_sound_that_starts_late_keeps_its_times(name):
    late = clock(name, "-c:v", "libx264", "-c:a", "aac", "-af", "atrim=start=2")
    assert loud_span(late) == pytest.approx([4, 5], abs=0.15)


def test_a_clip_late_in_a_file_with_no_index_has_its_own_sound():
    padded = ["-vf", "tpad=start_duration=30", "-af", "adelay=30s"]
    cut(clock("a.ts", "-c:v", "libx264", "-c:a", "aac", *padded), 33, 36, Path("clip.mp4"))
    assert loud_span(Path("clip.mp4")) == pytest.approx([1, 2], abs=0.15)


def test_a_video_without_sound_can_be_cut_but_not_heard():
    mute = clock("a.mp4", "-an")
    cut(mute, 0, 1, Path("clip.mp4"))
    with pytest.raises(BadVideo, match=ffmpeg.NO_SOUND):
        ffmpeg.extract_sound(Path("clip.mp4"), Path("sound"), 8000)


def test_a_damaged_file_is_a_bad_video_and_leaves_nothing():
    Path("a.mp4").write_text("no video")
    with pytest.raises(BadVideo, match="undecodable: Invalid data"):
        ffmpeg.extract_sound(Path("a.mp4"), Path("out/sound"), 8000)
    assert not list(Path().glob("out/*"))


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("exec /bin/sleep 30", BadVideo, "decoder hung"),
        ("kill -SEGV $$", BadVideo, "decoder crashed"),
        ("kill -KILL $$", UserError, "lack of memory"),
        ("echo 'Error writing trailer: No space left on device' >&2", UserError, "No space left"),
    ],
)
def test_the_video_is_blamed_only_for_its_own_faults(monkeypatch, script, error, message):
    source = clock("a.mp4")
    stand_in(script, monkeypatch)
    monkeypatch.setattr(ffmpeg, "TIMEOUT_S", 1 if "sleep" in script else 30)
    with pytest.raises(error, match=message):
        ffmpeg.extract_sound(source, Path("sound"), 8000)


@pytest.mark.parametrize("code", [0, 1])
def test_a_read_that_fails_once_loses_no_sound_and_one_that_keeps_failing_stops_the_job(monkeypatch, code):
    source, fail = clock("a.mp4"), f"echo 'a.mp4: Input/output error' >&2; exit {code}"
    stand_in(f'[ -e once ] && exec {ffmpeg.find_program()} "$@"; : > once; {fail}', monkeypatch)
    assert loud_span(source) == pytest.approx([4, 5], abs=0.1)
    stand_in(f"/bin/rm a.mp4; {fail}", monkeypatch)  # as when its disk is gone
    with pytest.raises(FileNotFoundError):
        loud_span(source)


def stand_in(script, monkeypatch):
    Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
