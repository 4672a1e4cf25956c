"""Whatever was done to a file's stamps, second t shows the frame that a full decode gives there."""

from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from support.recordings import FPS, H264, HEVC, decode_all, ffmpeg, join, number_of, numbered, remux, restamp, sample
from vidcause.errors import BadVideo
from vidcause.media.video import decoding, frames
from vidcause.media.video.display import Pictures
from vidcause.media.video.frames import read_frames
from vidcause.media.video.motion import score_span
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline

PART = 4 * FPS
CODECS = {
    "h264": f"{H264} -g 30 -x264-params b-adapt=0",
    "in order": f"{H264} -g 30 -bf 0",
    "open groups": f"{H264} -x264-params open-gop=1:keyint=13:bframes=3:b-adapt=0:scenecut=0",
    "hevc": f"{HEVC}:keyint=13:min-keyint=13:bframes=4:scenecut=0",
    "mpeg2": "-c:v mpeg2video -bf 2 -g 13 -q:v 3",
}


@pytest.fixture(scope="module")
def part(tmp_path_factory):
    """The nth four seconds of one recording, as a file whose clock starts afresh."""
    folder = tmp_path_factory.mktemp("parts")
    return cache(lambda codec, n: numbered(folder / f"{codec.replace(' ', '')}{n}.ts", 4, CODECS[codec], n * PART))


def assert_equals_full_decode(path, rng):
    pictures = {number_of(picture): picture for picture in decode_all(path)}
    first, timeline, convert = next(iter(pictures)), read_timeline(path), Pictures()
    assert timeline.duration_s == pytest.approx((max(pictures) + 1 - first) / FPS, abs=0.05)
    for steps in (np.arange(FPS // 2, len(pictures), FPS), np.unique(rng.integers(0, len(pictures) - 1, 9))):
        found = [convert(frame) for frame in read_frames(path, timeline, timeline.on_screen((steps + 0.5) / FPS))]
        assert [number_of(picture) for picture in found] == (first + steps).tolist()
        np.testing.assert_array_equal(found, [pictures[first + step] for step in steps])


@settings(max_examples=80, phases=[Phase.generate])
@given(
    codec=st.sampled_from(list(CODECS)),
    container=st.sampled_from(["ts", "ts", "mkv", "mp4"]),
    cut=st.sampled_from(["", "at a keyframe", "anywhere"]),
    joins=st.lists(st.sampled_from([0, 0.5, 4, 30, 9000]), max_size=2),
    odd=st.sampled_from(["", "late", "twice", "missing", "wild", "leap", "reset"]),
    seed=st.integers(0, 999),
)
def test_remuxed_cut_joined_and_restamped_videos(part, tmp_path_factory, codec, container, cut, joins, odd, seed):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("case")
    at = int(rng.integers(20, 45))

    def edit(packets):
        keys = [n for n, packet in enumerate(packets) if packet.is_keyframe]
        packets = packets[{"": 0, "at a keyframe": keys[1], "anywhere": seed % 25}[cut if container == "ts" else ""] :]
        packets = packets[keys[1] :] if cut and container != "ts" else packets
        for packet in packets:
            packet.pts, packet.dts = (stamp + 90_000 * 600 * (odd == "late") for stamp in (packet.pts, packet.dts))
        if container != "ts" and odd == "twice":
            packets[at].pts = max(packet.pts for packet in packets[: at + 1])
        if container == "mkv" and odd == "wild":
            packets[at].pts += 90_000 * 20
        return packets

    path = remux(part(codec, 0), folder / f"a.{container}", edit)
    if container == "ts":
        changes = {
            "twice": lambda n, s: s - (n == at) / FPS,
            "missing": lambda n, s: None if n in (at, at + 7) else s,
            "wild": lambda n, s: s + 100 + (n == at) * (3600 if seed % 2 else -50),
            "leap": lambda n, s: s + (n >= at) * 45,
            "reset": lambda n, s: s + 40 + (n < at) * 5,
        }
        parts = [restamp(path, changes.get(odd, lambda n, s: s))]
        for n, start_s in enumerate(joins, 1):
            later = join(folder / f"{n}.ts", part(codec, n))
            # A step forward of under 10 s is a pause, so none is planted.
            parts.append(restamp(later, lambda _, s, start_s=start_s: s + start_s * (1 if start_s < 4 else 5 * n)))  # noqa: B023
        path = join(folder / "joined.ts", *parts)
    assert_equals_full_decode(path, rng)


def shown(path):
    return [number_of(picture) for picture in sample(path)]


def test_a_pause_is_kept_and_holds_the_frame_before_it():
    def pause(packets):
        for packet in packets[50:]:
            packet.pts, packet.dts = (stamp + round(20 / packet.time_base) for stamp in (packet.pts, packet.dts))
        return packets

    source = numbered("a.mp4", 4, f"{H264} -g 50 -sc_threshold 0")
    assert shown(remux(source, "screen.mkv", pause)) == [12, 37, *[49] * 20, 62, 87]
    assert shown(restamp(remux(source, "a.ts"), lambda n, s: s + 2 * (n >= 50))) == [12, 37, 49, 49, 62, 87]


def test_a_wild_stamp_near_the_end_adds_no_hours():
    def spoil_one(packets):
        packets[-5].pts += round(5000 / packets[-5].time_base)
        return packets

    assert shown(remux(numbered("a.mp4", 2), "a.mkv", spoil_one)) == [12, 37]


def spoil(path, first, stop):
    data = bytearray(path.read_bytes())
    with av.open(str(path)) as container:
        for packet in list(container.demux())[first:stop]:
            if packet.size:
                data[packet.pos : packet.pos + packet.size] = bytes(packet.size)
    path.write_bytes(data)
    return path


def test_a_damaged_stretch_freezes_the_picture_but_a_lost_end_fails():
    options = f"{H264} -g 25 -sc_threshold 0"
    assert shown(spoil(numbered("a.mp4", 4, options), 25, 50)) == [12, 24, 62, 87]
    with pytest.raises(BadVideo, match="undecodable: no frame at"):
        sample(spoil(numbered("b.mp4", 6, options), 50, 150))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "joined.ts", "a.flv", "fragments.mov"])
def test_what_lies_late_in_a_long_video_is_found_without_reading_all_before_it(name, monkeypatch):
    short, path = numbered("short.mp4", 8, f"{H264} -g 50"), Path(name)
    if name == "joined.ts":
        join(path, *[remux(short, "short.ts")] * 30)
    else:
        ffmpeg(f"-stream_loop 29 -i {short} -c copy {'-movflags frag_keyframe' * ('frag' in name)} {path}")
    timeline, read, demux = read_timeline(path), [], decoding._Reader._demux
    monkeypatch.setattr(decoding._Reader, "_demux", lambda self: (read.append(1) or packet for packet in demux(self)))
    monkeypatch.setattr(frames, "_by_groups", None)
    early, late = (score_span(path, timeline, 30, start_s, start_s + 6) for start_s in (9, 9 + 8 * 28))
    stills = [number_of(picture) for picture in read_pictures(path, timeline, [1, 122, 235])]
    assert early == late and stills == [37, 62, 87]
    assert len(read) < 1400  # of the 18,000 that lie before them
