"""What release 0.1 stored from a misread is made again, and all else stays."""

import shutil
from pathlib import Path

import pytest

from support.recordings import H264, awkward_pictures, ffmpeg, numbered, remux
from support.workflow import QUICK_ENCODER
from vidcause.changeit.encoding import Stages
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus import misread
from vidcause.corpus.sources import local_video
from vidcause.files import digest
from vidcause.media.video import misreadings
from vidcause.models import fetch_model
from vidcause.paths import STORE
from vidcause.store.stages import Store


def as_released():
    """Release 0.1 kept no record of what had been looked at."""
    shutil.rmtree(STORE / "misread", ignore_errors=True)


def test_only_the_misread_are_encoded_again_and_each_file_is_looked_at_once(monkeypatch):
    files = awkward_pictures(Path("videos"))
    control = Path("videos/control.mp4")
    files += [remux(control, "turned.mp4", prepare=lambda stream: stream.set_display_rotation(90))]
    files += [numbered(name, 4) for name in ("no_stamps.h264", "few_stamps.mpg", "b_frames.avi", "plain.ts")]
    videos = [local_video(file) for file in files]

    def run():
        options = EncodeOptions(precision="auto", copies=1, max_duration_s=None, motion=None)
        stages = Stages([fetch_model(QUICK_ENCODER)], options)
        assert {video.status for video in stages.run(videos)} == {"kept"}
        stored = {v.video_id: [*stages.streams[0].paths(v), stages.duration.store.path(v.key)] for v in videos}
        return {name: [file.stat().st_mtime_ns for file in paths] for name, paths in stored.items()}

    def remade(before):
        after = run()
        changed = {name: [old != new for old, new in zip(before[name], after[name], strict=True)] for name in after}
        return {name: which for name, which in changed.items() if any(which)}, after

    first = run()
    stills = {video.video_id: Store("stills", longest_edge=320).path(f"{video.key}.1", ".jpg") for video in videos}
    for still in stills.values():
        still.touch()
    as_released()
    Path("videos/hdr.mov").rename("away")
    changed, second = remade(first)
    wrong = ["clock_restarts", "clock_forward", "mirrored", "two_pictures", "stamp_twice", "open_group_cut"]
    # The encoder squeezes every picture, so the pixels' shape mattered only to the augmented copy.
    assert changed == {name: [True] * 3 for name in wrong} | {"anamorphic": [False, True, True]}
    assert {name for name, still in stills.items() if not still.exists()} == set(changed)

    Path("away").rename("videos/hdr.mov")
    looked, call_each = [], misread.call_each
    monkeypatch.setattr(misread, "call_each", lambda look, paths, n: looked.extend(paths) or call_each(look, paths, n))
    changed, third = remade(second)
    assert list(changed) == ["hdr"] and not remade(third)[0]
    assert [path.name for path in looked] == ["hdr.mov"]


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        ("-map 0 -map 1 -ac 2", []),
        ("-map 0", []),
        ("-map 0 -map 1 -af pan=stereo|c0=c0|c1=-1*c0", ["channels"]),
        ("-map 0 -map 2 -map 1", ["sound track"]),
        ("-map 0 -map 1 -vf setpts=PTS+1/TB -fps_mode passthrough", ["late picture"]),
    ],
)
def test_a_misread_vlogs_clips_go_with_their_stills(arguments, found):
    sources = "-f lavfi -i testsrc2=s=64x36:d=2 -f lavfi -i sine=d=2 -f lavfi -i anullsrc=d=2"
    ffmpeg(f"{sources} {arguments} {H264} -c:a aac a.mkv")
    assert misreadings.in_clips(Path("a.mkv")) == found
    clip, other = (Store("clips").path(f"{key}_1.000-2.500", ".mp4") for key in ("youtube_a-b_1", "youtube_a-b"))
    still = Store("stills", longest_edge=320).path(f"{digest(str(clip))}.0", ".jpg")
    for file in (clip, still, other):
        file.touch()
    misread.CLIPS.check({"youtube_a-b_1": Path("a.mkv")}, isolated=False)
    assert [file.exists() for file in (clip, still, other)] == [not found, not found, True]
