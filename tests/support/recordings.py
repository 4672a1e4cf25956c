"""Videos whose frames carry their own numbers, and the ways in which ordinary files come to be odd."""

import shlex
import subprocess
from pathlib import Path

import av
import numpy as np

from vidcause.media.video.display import Pictures
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import read_timeline

FPS, WIDTH, HEIGHT, BITS = 25, 128, 72, 16
COLOURS = [(190, 190, 190), (0, 190, 0), (190, 0, 0), (0, 0, 190)]
H264 = "-c:v libx264 -preset veryfast"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none"


def ffmpeg(arguments, **options):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments)], check=True, **options)


def draw(number):
    """The top third holds the number, the lowest bit on the left. Below it are four bars of colour."""
    picture = np.tile(np.array(COLOURS, np.uint8).repeat(WIDTH // 4, 0), (HEIGHT, 1, 1))
    picture[: HEIGHT // 3] = 255 * (number >> np.arange(BITS) & 1).repeat(WIDTH // BITS)[:, None]
    return picture


def number_of(picture):
    height, width = picture.shape[:2]
    bits = picture[height // 6, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)].mean(1) > 128
    return int(bits @ 2 ** np.arange(BITS))


def colours_of(picture):
    return picture[2 * len(picture) // 3, picture.shape[1] * np.arange(1, 8, 2) // 8].astype(int)


def numbered(path, seconds, options=H264, first=0):
    pictures = np.array([draw(first + n) for n in range(round(seconds * FPS))])
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i -"
    ffmpeg(f"{source} -pix_fmt yuv420p -threads 1 {options} {path}", input=pictures.tobytes())
    return Path(path)


def sample(path):
    timeline, pictures = read_timeline(Path(path)), Pictures()
    return [pictures(frame) for frame in read_frames(Path(path), timeline, timeline.each_second())]


def decode_all(path):
    """Every picture that FFmpeg's decoder gives, in its order."""
    pictures = []
    with av.open(str(path)) as container:
        for packet in container.demux(video=0):
            try:
                pictures += [frame.to_ndarray(format="rgb24", interpolation="BICUBIC") for frame in packet.decode()]
            except av.InvalidDataError:
                continue
    return pictures


def remux(source, target, edit=list, prepare=lambda stream: None):
    """`edit` gives the packets to keep, and `prepare` is shown the new stream."""
    with av.open(str(source)) as old, av.open(str(target), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        prepare(stream)
        for packet in edit([packet for packet in old.demux(video=0) if packet.size]):
            packet.stream = stream
            new.mux(packet)
    return Path(target)


def restamp(path, change):
    """Rewrites an MPEG-TS in place, as no muxer would. `change(n, seconds)` gives packet n's stamp, or None."""
    data, number = bytearray(Path(path).read_bytes()), 0
    for start in range(0, len(data), 188):
        head = start + 4 + (1 + data[start + 4] if data[start + 3] & 0x20 else 0)
        if not (data[start + 1] & 0x40 and data[head : head + 4] == b"\0\0\1\xe0"):
            continue
        for at in {2: [9], 3: [9, 14]}[data[head + 7] >> 6]:  # when to show it, and perhaps when to decode it
            field = int.from_bytes(data[head + at : head + at + 5])
            ticks = (field >> 33 & 7) << 30 | (field >> 17 & 0x7FFF) << 15 | field >> 1 & 0x7FFF
            if (seconds := change(number, ticks / 90_000)) is None:
                data[head + 7] &= 0x3F
                continue
            ticks = round(seconds * 90_000)
            field = field & 0xF100010001 | ticks >> 30 << 33 | (ticks >> 15 & 0x7FFF) << 17 | (ticks & 0x7FFF) << 1
            data[head + at : head + at + 5] = field.to_bytes(5)
        number += 1
    Path(path).write_bytes(data)
    return Path(path)


def join(target, *parts):
    Path(target).write_bytes(b"".join(Path(part).read_bytes() for part in parts))
    return Path(target)


def hdr(source, target, transfer="arib-std-b67"):
    """The same picture as a phone would record it in HDR."""
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"
    convert = f"zscale=tin=bt709:pin=bt709:min=gbr:rin=pc:t={transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203"
    ffmpeg(f"-i {source} -vf format=gbrp,{convert},format=yuv420p10le {HEVC} {tags} {target}")
    return Path(target)


def awkward_pictures(folder):
    """Files of 4 s that all show what `control.mp4` does, if they are read as a player reads them."""
    folder.mkdir(parents=True)
    parts = folder / ".parts"
    parts.mkdir()
    control = numbered(folder / "control.mp4", 4)
    first, second = (numbered(parts / f"{n}.ts", 2, first=50 * n) for n in range(2))
    join(folder / "clock_restarts.ts", first, restamp(second, lambda _, seconds: seconds + 0.1))
    join(folder / "clock_forward.ts", first, restamp(second, lambda _, seconds: seconds + 20))
    ffmpeg(f"-i {control} -vf hflip {H264} {parts}/mirrored.mp4")
    remux(parts / "mirrored.mp4", folder / "mirrored.mp4", prepare=lambda s: s.set_display_rotation(0, hflip=True))
    hdr(control, folder / "hdr.mov")
    ffmpeg(f"-i {control} -vf scale=96:72,setsar=4/3 {H264} {folder}/anamorphic.mp4")
    both = "-map 0 -map 1 -disposition:v:0 0 -disposition:v:1 default"
    ffmpeg(f"-f lavfi -i color=blue:s=64x36:d=4 -i {control} {both} {H264} {folder}/two_pictures.mkv")
    twice = "-bsf:v setts=ts='if(eq(N\\,30)\\,PREV_OUTPTS\\,PTS)'"
    slower = "-vf select='lt(t\\,2)+eq(mod(n\\,5)\\,2)+eq(n\\,99)' -fps_mode passthrough -enc_time_base 1:1000"
    ffmpeg(f"-i {control} {slower} -c:v libvpx -deadline realtime {twice} -live 1 {folder}/stamp_twice.webm")
    whole = numbered(parts / "open.mkv", 4.52, f"{HEVC}:keyint=13:min-keyint=13:bframes=4:scenecut=0", first=-13)
    ffmpeg(f"-ss 0.8 -i {whole} -c copy {folder}/open_group_cut.mkv")
    return sorted(file for file in folder.iterdir() if file.is_file())
