"""Every `ffmpeg` command."""

import os
import re
import shutil
import signal
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import ffmpeg

from vidcause.errors import CRASHES, BadVideo, UserError
from vidcause.files import atomic

TIMEOUT_S = 1800.0
NO_SOUND = "silent: no sound track"
SETUP_FAULTS = (
    r"no space left|disk quota|read-only file|permission denied|allocate memory|unknown encoder|shared librar"
)
INDEXED = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm"})
# At most 1280 pixels a side, and even, as H.264 in browsers needs.
BROWSER_SIZE = "scale='min(iw,1280)':'min(ih,1280)':force_original_aspect_ratio=decrease:force_divisible_by=2"


def find_program() -> str | None:
    """On PATH, or where `vidcause.prepare` puts it in an environment that need not be activated."""
    return shutil.which("ffmpeg") or shutil.which("ffmpeg", path=sysconfig.get_path("scripts"))


def put_on_path() -> None:
    """For yt-dlp, which joins picture and sound with it."""
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(Path(_program()).parent)])


def cut_clip(source: Path, start_s: float, end_s: float, target: Path, picture_stream: int = 0) -> None:
    """H.264 and AAC in MP4. It is encoded afresh, since a copy could start only at a keyframe."""
    # Without an index, a seek lands on the keyframe after its goal, so it aims early and decodes the rest of the way.
    early_s = 0 if source.suffix.lower() in INDEXED else min(start_s, 20)
    seek = {"ss": f"{start_s - early_s:.3f}"} if start_s > early_s else {}
    media = ffmpeg.input(str(source.absolute()), threads=1, **seek)
    picture = {"vcodec": "libx264", "preset": "veryfast", "pix_fmt": "yuv420p", "vf": BROWSER_SIZE, "threads": 1}
    span = {"ss": f"{early_s:.3f}", "t": f"{end_s - start_s:.3f}"}
    plain = {"format": "mp4", "movflags": "+faststart", "map_metadata": -1, "map_chapters": -1}
    _write(target, [media[str(picture_stream)], media["a:0?"]], acodec="aac", ac=2, **picture, **span, **plain)


def extract_sound(source: Path, target: Path, rate: int) -> None:
    """Raw mono 16-bit samples. Gaps and a late start are filled with silence, so that times stay true."""
    sound = ffmpeg.input(str(source.absolute()))["a:0"]
    _write(target, [sound], format="s16le", ac=1, af=f"aresample={rate}:async=1:first_pts=0")


def add_sound(picture: Path, sound: Path, target: Path) -> None:
    streams = [ffmpeg.input(str(picture.absolute())).video, ffmpeg.input(str(sound.absolute())).audio]
    _write(target, streams, format="mp4", vcodec="copy", acodec="aac", movflags="+faststart")


def _program() -> str:
    program = find_program()
    if not program:
        raise UserError("The `ffmpeg` program is not on PATH. Install it with `python -m vidcause.prepare`.")
    return program


def _write(target: Path, streams: list[Any], **options: Any) -> None:
    with atomic(target) as partial:
        graph = ffmpeg.output(*streams, str(partial.absolute()), **options)
        command = graph.compile([_program(), "-nostdin", "-v", "error"], overwrite_output=True)
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise BadVideo(f"decoder hung: ffmpeg took over {TIMEOUT_S:g} s") from None
        # ffmpeg 5 exits with 0 when the disk fills as it closes the file.
        if fault := re.search(rf"(?im)^.*(?:{SETUP_FAULTS}).*$", done.stderr[-4000:]):
            raise UserError(f"ffmpeg could not write {target}: {fault[0]}")
        if done.returncode:
            raise _failure(done.returncode, done.stderr)


def _failure(code: int, messages: str) -> Exception:
    if -code in CRASHES:
        return BadVideo(f"decoder crashed: {signal.Signals(-code).name}")
    if code < 0 or code == 255:  # ffmpeg's own code after SIGTERM or SIGINT
        return UserError(f"ffmpeg was stopped (code {code}), most often for lack of memory.")
    cause = messages.strip().rpartition("\n")[2].rpartition(": ")[2]
    if "No such file" in cause:
        return UserError(f"ffmpeg: {messages.strip()}")
    return BadVideo(NO_SOUND if "matches no streams" in messages else f"undecodable: {cause}")
