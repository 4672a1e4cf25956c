import subprocess
from pathlib import Path

import av
import numpy as np
import pytest

from vidcause.errors import BadVideo, UserError
from vidcause.media.video import ffmpeg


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
    ffmpeg.cut_clip(clock(name, *options), 3.5, 6.5, clip)
    with av.open(str(clip)) as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        assert (video.codec_context.name, audio.codec_context.name) == ("h264", "aac")
        assert video.codec_context.pix_fmt == "yuv420p"
        seconds = np.array([round((frame.to_ndarray()[0, 0] - 40) / 20) for frame in container.decode(video)])
    assert np.bincount(seconds).tolist() == pytest.approx([0, 0, 0, 12, 25, 25, 13], abs=2)
    assert clip.read_bytes().index(b"moov") < clip.read_bytes().index(b"mdat")
    ffmpeg.extract_sound(clip, Path("sound"), 8000)
    loud = np.flatnonzero(np.abs(np.fromfile("sound", "<i2").astype(int)) > 5000) / 8000
    assert [loud[0], loud[-1]] == pytest.approx([0.5, 1.5], abs=0.1)


def test_a_video_without_sound_can_be_cut_but_not_heard():
    mute = clock("a.mp4", "-an")
    ffmpeg.cut_clip(mute, 0, 1, Path("clip.mp4"))
    with pytest.raises(BadVideo, match=ffmpeg.NO_SOUND):
        ffmpeg.extract_sound(Path("clip.mp4"), Path("sound"), 8000)


def test_a_damaged_file_is_a_bad_video_and_leaves_nothing():
    Path("a.mp4").write_text("no video")
    with pytest.raises(BadVideo, match="undecodable: Invalid data"):
        ffmpeg.cut_clip(Path("a.mp4"), 0, 1, Path("out/clip.mp4"))
    assert not list(Path("out").iterdir())


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("exec /bin/sleep 30", BadVideo, "decoder hung"),
        ("kill -SEGV $$", BadVideo, "decoder crashed"),
        ("kill -KILL $$", UserError, "lack of memory"),
        ("echo 'Error writing trailer: No space left on device' >&2", UserError, "No space left"),
    ],
)
def test_the_video_is_blamed_only_for_its_own_faults(tmp_path, monkeypatch, script, error, message):
    Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(ffmpeg, "TIMEOUT_S", 0.5 if "sleep" in script else 30)
    with pytest.raises(error, match=message):
        ffmpeg.cut_clip(Path("a.mp4"), 0, 1, Path("clip.mp4"))
