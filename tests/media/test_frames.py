import errno
import os
from pathlib import Path

import av
import numpy as np
import pytest

from support.recordings import ffmpeg, sample
from vidcause.errors import BadVideo
from vidcause.media.video import container, frames
from vidcause.media.video.timeline import read_timeline

SECONDS = 6


def on_screen(path):
    """The slow way: decode everything, and take the last frame shown by each half second."""
    with av.open(str(path)) as file:
        decoded, rate = list(file.decode(video=0)), file.streams.video[0].guessed_rate
    in_order = path.suffix in (".avi", ".h264", ".mpg")  # these stamp no frame with its time
    times = np.array([n / rate if in_order else frame.time - decoded[0].time for n, frame in enumerate(decoded)], float)
    moments = np.arange(0.5, times[-1] + 1 / rate)
    shown = [decoded[np.flatnonzero(times <= moment + 1e-6)[-1]] for moment in moments]
    return [frame.to_ndarray(format="rgb24", interpolation="BICUBIC") for frame in shown]


CODECS = {
    "h264.mp4": "-c:v libx264 -g 40",
    "open_groups.mp4": "-c:v libx264 -x264-params open-gop=1:keyint=13:bframes=3:b-adapt=0:scenecut=0",
    "intra_refresh.mp4": "-c:v libx264 -x264-params intra-refresh=1:keyint=20",
    "interlaced.ts": "-c:v libx264 -flags +ildct+ilme -g 40",
    "b_frames.avi": "-c:v libx264 -g 40",
    "bare.h264": "-c:v libx264 -g 40",
    "hevc.mp4": "-c:v libx265 -preset ultrafast -x265-params keyint=13:log-level=none",
    "hevc_layers.mkv": "-c:v libx265 -preset ultrafast -x265-params keyint=60:temporal-layers=1:log-level=none",
    "vp9.webm": "-c:v libvpx-vp9 -g 40 -cpu-used 8",
    "av1.mp4": "-c:v libaom-av1 -g 40 -cpu-used 8 -usage realtime",
    "mpeg2.mpg": "-c:v mpeg2video -bf 2 -g 13",
    "few_stamps.mpg": "-c:v libx264 -g 40",
    "mpeg4.avi": "-c:v mpeg4 -bf 2 -g 13",
    "mpeg4.mp4": "-c:v mpeg4 -bf 2 -g 13",
    "slideshow.mp4": "-r 0.5 -c:v libx264",
}


@pytest.mark.parametrize("name", CODECS)
def test_sampled_frames_equal_a_full_decodes(name):
    ffmpeg(f"-f lavfi -i testsrc2=s=96x64:r=25:d={SECONDS} {CODECS[name]} {name}")
    expected = on_screen(Path(name))
    assert len(expected) >= SECONDS
    np.testing.assert_array_equal(sample(Path(name)), expected)


def test_youtubes_own_encoding_is_sampled_exactly_with_no_full_decode(test_data, monkeypatch):
    monkeypatch.setattr(frames, "_by_groups", None)
    paths = sorted((test_data / "footage/youtube").glob("*.mp4"))
    assert paths
    for path in paths:
        np.testing.assert_array_equal(sample(path), on_screen(path))


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    """Second t is grey 30 (t + 1), with a white mark at the top left."""
    path = tmp_path_factory.mktemp("clock") / "clock.mp4"
    pictures = np.repeat(30 * np.arange(1, SECONDS + 1, dtype=np.uint8), 20 * 48 * 80).reshape(-1, 48, 80)
    pictures[:, :16, :16] = 255
    ffmpeg(
        f"-f rawvideo -pix_fmt gray -s 80x48 -r 20 -i - -pix_fmt yuv420p -sc_threshold 0 {path}",
        input=pictures.tobytes(),
    )
    return path


def assert_shows(path, seconds):
    pictures = np.mean(sample(Path(path)), -1)
    assert pictures.shape[1] < pictures.shape[2] and (pictures[:, 4, 4] > 240).all()
    assert pictures[:, 35, 60] == pytest.approx([30 * (second + 1) for second in seconds], abs=4)


@pytest.mark.parametrize(
    "arguments",
    [
        "-c copy ./-reads_as_an_option.mp4",
        "-c copy ./reads:as_a_protocol.mp4",
        "-vf select='not(mod(n\\,7))+lt(t\\,2)' -fps_mode vfr variable_rate.mp4",
        "-output_ts_offset 7 late_start.mkv",
        "-pix_fmt yuv420p10le ten_bits.mp4",
        "-vf scale=81:49 -c:v libvpx odd_size.webm",
        "-c:v libvpx -live 1 no_duration.webm",
        "-f lavfi -i sine=d=9 -c:v copy longer_sound.mkv",
    ],
    ids=lambda arguments: arguments.split()[-1],
)
def test_awkward_files_give_each_second(clock, arguments):
    ffmpeg(f"-i {clock} {arguments}")
    assert_shows(arguments.split()[-1], range(SECONDS))


def test_a_phones_rotation_is_applied(clock):
    ffmpeg(f"-i {clock} -vf transpose=clock sideways.mp4")
    with av.open("sideways.mp4") as source, av.open("phone.mp4", "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = stream
            target.mux(packet)
    assert_shows("phone.mp4", range(SECONDS))


def test_tags_that_are_not_utf8_do_no_harm(clock):
    title = os.fsdecode("vidéo".encode("latin-1"))
    ffmpeg(f"-i {clock} -c copy -metadata title={title} -metadata:s:v title={title} tagged.mkv")
    assert_shows("tagged.mkv", range(SECONDS))


def test_cover_art_is_not_the_video(clock):
    ffmpeg(f"-i {clock} -frames:v 1 cover.jpg")
    ffmpeg(f"-i cover.jpg -i {clock} -map 0 -map 1 -c copy covered.mkv")
    assert_shows("covered.mkv", range(SECONDS))


def test_frames_that_an_edit_list_hides_do_not_count(clock):
    ffmpeg(f"-ss 2 -i {clock} -c copy trimmed.mp4")
    assert_shows("trimmed.mp4", range(2, SECONDS))


@pytest.mark.parametrize(
    ("arguments", "share", "reason"),
    [
        ("testsrc2=d=6:s=96x64 bad.mp4", 0, "empty file"),
        ("testsrc2=d=6:s=96x64 bad.mp4", 0.5, "undecodable"),
        ("testsrc2=d=6:s=96x64 -movflags +faststart bad.mp4", 0.5, "cut short"),
        ("testsrc2=d=6:s=96x64 bad.mkv", 0.5, "cut short"),
        ("sine=d=6 bad.mp4", 1, "no video stream"),
        ("color=s=8200x8200:d=1:r=1 -c:v mjpeg bad.mov", 1, "frames too large"),
    ],
)
def test_a_bad_file_gives_its_cause(arguments, share, reason):
    ffmpeg(f"-f lavfi -i {arguments}")
    path = Path(arguments.split()[-1])
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(BadVideo, match=f"^{reason}"):
        sample(path)


def test_a_missing_file_is_no_fault_of_the_video():
    with pytest.raises(FileNotFoundError):
        sample(Path("unmounted/video.mp4"))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi"])
def test_one_failed_read_anywhere_is_no_fault_of_the_video(suffix, monkeypatch):
    ffmpeg(f"-f lavfi -i testsrc2=s=160x90:d=3 -c:v mpeg4 -q:v 2 a.{suffix}")
    reads, failing = 0, None

    class Disk(container._File):
        def read(self, size):
            nonlocal reads
            if (reads := reads + 1) == failing:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

        def readinto(self, buffer):
            data = self.read(len(buffer))
            buffer[: len(data)] = data
            return len(data)

    monkeypatch.setattr(container, "_File", Disk)
    assert len(sample(f"a.{suffix}")) == 3 and reads > 8
    for failing in range(1, reads + 1):  # noqa: B007
        reads = 0
        with pytest.raises(OSError, match=f"Input/output error: 'a.{suffix}'"):
            sample(f"a.{suffix}")


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi", "flv"])
def test_a_damaged_file_gives_frames_or_its_own_failure_and_never_stops_the_run(suffix):
    ffmpeg(f"-f lavfi -i testsrc2=s=32x32:d=2 -c:v libx264 -g 20 whole.{suffix}")
    whole, rng, outcomes = Path(f"whole.{suffix}").read_bytes(), np.random.default_rng(0), set()
    for _ in range(30):
        data = np.frombuffer(whole, np.uint8)[: rng.choice([len(whole), rng.integers(1, len(whole))])].copy()
        places = rng.integers(-min(1000, len(data)), min(1000, len(data)), rng.integers(1, 30))  # where the headers are
        data[places] = rng.choice([0, 255, 127, 64], len(places))
        data.tofile(f"a.{suffix}")
        try:
            timeline = read_timeline(path := Path(f"a.{suffix}"))
            outcomes.add(type(list(frames.read_frames(path, timeline, np.unique(timeline.each_second())))))
        except BadVideo:
            outcomes.add(BadVideo)
    assert outcomes == {list, BadVideo}


def test_a_lack_of_memory_is_the_files_fault_only_if_the_machine_has_some(monkeypatch):
    Path("a.mp4").write_text("a damaged index")

    def fail(*_, **__):
        raise av.error.MemoryError(errno.ENOMEM, "Cannot allocate memory")

    monkeypatch.setattr(av, "open", fail)
    with pytest.raises(BadVideo, match="impossible size"):
        sample("a.mp4")
    monkeypatch.setattr(container, "AMPLE_BYTES", 2**62)
    with pytest.raises(MemoryError):
        sample("a.mp4")
