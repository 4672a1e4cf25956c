"""The sampler, stills, clips and previews all show what a player does."""

import struct
from pathlib import Path

import av
import numpy as np
import pytest

from support.recordings import (
    COLOURS,
    H264,
    HEIGHT,
    WIDTH,
    awkward_pictures,
    colours_of,
    decode_all,
    draw,
    ffmpeg,
    hdr,
    number_of,
    numbered,
    remux,
    sample,
)
from vidcause.media.geometry import Geometry
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.colour import HLG, PQ, to_standard
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline


def assert_like_the_control(pictures, numbers):
    assert [number_of(picture) for picture in pictures] == list(numbers)
    assert np.array([colours_of(picture) for picture in pictures]) == pytest.approx(
        np.array([COLOURS] * len(pictures)), abs=30
    )


def test_awkward_files_look_like_the_control_everywhere(subtests):
    files = awkward_pictures(Path("videos"))
    assert len(files) == 9
    for file in files:
        with subtests.test(file.name):
            timeline = read_timeline(file)
            assert timeline.duration_s == pytest.approx(4, abs=0.01)
            [(_, encoded)] = sample_seconds(Request(file, "", (0,), Geometry(64, 64), 8))
            assert_like_the_control(encoded, [12, 37, 62, 87])
            stills = list(read_pictures(file, timeline, [1, 3]))
            assert_like_the_control(stills, [37, 87])
            cut_clip(file, timeline, 1.4, 2.6, Path("clip.mp4"))
            clip = decode_all("clip.mp4")
            assert_like_the_control([clip[2], clip[27]], [37, 62])
            assert len(clip) == 30 and clip[0].shape == stills[0].shape == (HEIGHT, WIDTH, 3)


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    return numbered(tmp_path_factory.mktemp("control") / "control.mp4", 1, first=1)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_every_display_matrix_is_obeyed(control, degrees, mirrored):
    [plain] = sample(control)
    [turned] = sample(remux(control, "a.mp4", prepare=lambda s: s.set_display_rotation(degrees, hflip=mirrored)))
    np.testing.assert_array_equal(turned, np.rot90(plain, degrees // 90)[:, :: -1 if mirrored else 1])


def test_the_containers_pixel_shape_overrules_the_codecs_and_turns_with_the_picture(control):
    ffmpeg(f"-i {control} -c copy -aspect 32:9 wide.mkv")
    assert sample("wide.mkv")[0].shape == (HEIGHT, 2 * WIDTH, 3)
    ffmpeg(f"-i {control} -vf setsar=2 {H264} wide.mp4")
    turned = remux("wide.mp4", "turned.mp4", prepare=lambda stream: stream.set_display_rotation(90))
    assert sample(turned)[0].shape == (2 * WIDTH, HEIGHT, 3)


def test_margins_that_the_file_hides_are_cut_off(control):
    ffmpeg(f"-i {control} -vf pad=160:88:16:8:white {H264} padded.mov")
    data = Path("padded.mov").read_bytes()
    aperture = struct.pack(">I4s8i", 40, b"clap", WIDTH, 1, HEIGHT, 1, 0, 1, 0, 1)
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):  # each grows by the new one
        at = data.rindex(box) - 4
        data = data[:at] + struct.pack(">I", int.from_bytes(data[at : at + 4]) + 40) + data[at + 4 :]
    at = data.rindex(b"avcC") - 4
    Path("a.mov").write_bytes(data[:at] + aperture + data[at:])
    [picture] = sample("a.mov")
    assert picture.shape == (HEIGHT, WIDTH, 3) and np.abs(picture.astype(int) - draw(13)).mean() < 8


def test_with_no_default_the_largest_stream_is_the_video(control):
    ffmpeg(f"-f lavfi -i color=s=64x36:d=1 -i {control} -map 0 -map 1 {H264} a.ts")
    assert_like_the_control(sample("a.ts"), [13])


@pytest.mark.parametrize("transfer", ["smpte2084", "bt709"])
def test_hdr10_and_wide_gamuts_keep_their_colours(control, transfer):
    assert_like_the_control(sample(hdr(control, "a.mkv", transfer)), [13])


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_highlights_are_pressed_together_and_not_cut_off(transfer):
    ramp = np.linspace(0, 65535, 21).astype(np.uint16).repeat(3).reshape(1, -1, 3)
    grey = to_standard(ramp, transfer, 9)[0].astype(int)
    assert (np.ptp(grey, axis=1) <= 1).all() and grey[0, 0] == 0 and grey[-1, 0] > 245
    assert (np.diff(grey[:16, 0]) > 0).all()


def test_a_clip_of_a_file_whose_picture_starts_late_follows_the_players_clock():
    ffmpeg(f"-itsoffset 2 -i {numbered('a.mp4', 3)} -f lavfi -i sine=d=5 -c:v copy -c:a pcm_s16le late.mkv")
    timeline = read_timeline(Path("late.mkv"))
    assert (timeline.start_s, timeline.duration_s) == (2, 3)
    cut_clip(Path("late.mkv"), timeline, 1, 4, Path("clip.mp4"))
    assert [number_of(picture) for picture in decode_all("clip.mp4")] == [0] * 25 + list(range(50))
    with av.open("clip.mp4") as clip:
        assert clip.duration / av.time_base == pytest.approx(3, abs=0.05)
