"""Every `ffmpeg` command."""

import os
import re
import shutil
import signal
import subprocess
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import ffmpeg
import numpy as np

from vidcause.errors import CRASHES, BadVideo, UserError
from vidcause.files import atomic, file_sha256
from vidcause.media.video import voice
from vidcause.media.video.container import (
    Track,
    clock_may_jump,
    footage_streams,
    open_media,
    sound_tracks,
    video_stream,
)

TIMEOUT_S = 1800.0
TICK_S = 1.0
NO_SOUND = "silent: no sound track"
SETUP_FAULTS = (
    r"no space left|disk quota|read-only file|permission denied|allocate memory|unknown encoder|shared librar"
)
# A failed read, which FFmpeg takes for the file's end. It says the same of some damaged files.
READ_FAULTS = r"input/output error|i/o error|read error|partial file|stale|timed out|not connected|host is down"
INDEXED = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm"})
SAMPLES, SAMPLE_S = 30, 10  # how much of a long track is searched for a voice


class Stretch(NamedTuple):
    """A stretch of a player's clock."""

    start_s: float
    end_s: float
    can_seek: bool  # not where the file's clock jumps


def find_program() -> str | None:
    """On PATH, or where `vidcause.prepare` puts it in an environment that need not be activated."""
    return shutil.which("ffmpeg") or shutil.which("ffmpeg", path=sysconfig.get_path("scripts"))


def put_on_path() -> None:
    """For yt-dlp, which joins picture and sound with it."""
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(Path(_program()).parent)])


def extract_sound(source: Path, target: Path, rate: int) -> None:
    """The speech, as raw mono 16-bit samples. Silence fills gaps and a late start, so that times stay true."""
    sound = Sound(source)
    if not sound.tracks:
        raise BadVideo(NO_SOUND)
    _write(target, [sound.speech()], sound, format="s16le", ac=1, ar=rate)


def add_sound(picture: Path, source: Path, target: Path, span: Stretch | None = None) -> None:
    """An MP4 of a picture and of another file's speech, if that has any sound."""
    sound = Sound(source, span)
    streams = [
        ffmpeg.input(str(picture.absolute())).video,
        *([sound.speech(keeps_stereo=True)] if sound.tracks else []),
    ]
    plain = {"movflags": "+faststart", "map_metadata": -1, "map_chapters": -1} if span else {"movflags": "+faststart"}
    _write(target, streams, sound, format="mp4", vcodec="copy", acodec="aac", **plain)


class Sound:
    """A file's sound tracks, or a span of them, on a player's clock."""

    def __init__(self, path: Path, span: Stretch | None = None) -> None:
        self.path, self.span = path, span
        start_s = span.start_s if span else 0
        # Without an index, a seek lands on the keyframe after its goal, so it aims early and decodes the rest.
        self.early_s = min(start_s, 0 if path.suffix.lower() in INDEXED else 20) if span and span.can_seek else start_s
        seek = {"ss": f"{start_s - self.early_s:.3f}"} if start_s > self.early_s else {}
        length = {"t": f"{span.end_s - start_s + self.early_s:.3f}"} if span else {}
        self.input = ffmpeg.input(str(path.absolute()), threads=1, **seek, **length)
        with open_media(path) as container:
            self.tracks = sound_tracks(container)
            self.length_s = span.end_s - start_s if span else (container.duration or 0) / 1e6
            # In such a file FFmpeg starts the clock with the streams that it uses, so the picture has to be one.
            uses_picture = clock_may_jump(container) and footage_streams(container)
            self.picture = self.input[str(video_stream(container).index)] if uses_picture else None

    def choose(self, keeps_stereo: bool = False) -> tuple[Track, list[int]]:
        """The track that holds the speech, and the weight of each of its channels."""
        if [track.channels for track in self.tracks] == [1]:
            return self.tracks[0], [1]
        chosen, weights = voice.choose([self._sample(track) for track in self.tracks], keeps_stereo)
        return self.tracks[chosen], weights

    def speech(self, keeps_stereo: bool = False) -> Any:
        track, weights = self.choose(keeps_stereo)
        if weights in ([1], [1, 1]):
            return self._stream(track)
        terms = "".join(f"{weight:+}*c{channel}" for channel, weight in enumerate(weights) if weight)
        return self._stream(track).filter("pan", f"mono|c0<{terms.removeprefix('+')}")

    def _stream(self, track: Track) -> Any:
        stream = self.input[f"a:{track.number}"].filter("aresample", **{"async": 1}, first_pts=0)
        return stream.filter("atrim", start=self.early_s).filter("asetpts", "PTS-STARTPTS") if self.early_s else stream

    def _sample(self, track: Track) -> np.ndarray:
        """Samples × channels, from all along a track. Empty if it is damaged and there are others."""
        spread = f"lt(mod(t,{max(SAMPLE_S, self.length_s / SAMPLES)}),{SAMPLE_S})"
        limit = 2 * voice.RATE * track.channels * SAMPLES * SAMPLE_S
        with tempfile.TemporaryDirectory() as scratch:
            raw, stream = Path(scratch, "sound"), self._stream(track).filter("aselect", spread)
            try:
                _write(raw, [stream], self, format="s16le", ar=voice.RATE, ac=track.channels, fs=limit)
            except BadVideo:
                if len(self.tracks) == 1:
                    raise
                return np.zeros((0, track.channels), np.int16)
            return np.fromfile(raw, "<i2").reshape(-1, track.channels)


def _program() -> str:
    program = find_program()
    if not program:
        raise UserError("The `ffmpeg` program is not on PATH. Install it with `python -m vidcause.prepare`.")
    return program


def _write(target: Path, streams: list[Any], sound: Sound, **options: Any) -> None:
    with atomic(target) as partial:
        graph = ffmpeg.output(*streams, str(partial.absolute()), **options)
        if sound.picture:
            graph = ffmpeg.merge_outputs(graph, sound.picture.output(os.devnull, format="null", vcodec="copy"))
        command = graph.compile([_program(), "-nostdin", "-v", "error"], overwrite_output=True)
        code, messages = _run(command)
        if code != 0 or re.search(f"(?i){READ_FAULTS}", messages):
            # The file is blamed only if it can be read to its end, and then fails again.
            file_sha256(sound.path)
            code, messages = _run(command)
        # ffmpeg 5 exits with 0 when the disk fills as it closes the file.
        if fault := re.search(rf"(?im)^.*(?:{SETUP_FAULTS}).*$", messages[-4000:]):
            raise UserError(f"ffmpeg could not write {target}: {fault[0]}")
        if code is None:
            raise BadVideo(f"decoder hung: ffmpeg took over {TIMEOUT_S:g} s")
        if code:
            raise _failure(code, messages)


def _run(command: list[str]) -> tuple[int | None, str]:
    """The exit code, which is None after the timeout, and the messages."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as process:
        try:
            for _ in range(round(TIMEOUT_S / TICK_S)):  # counted, since a clock runs on while the run is stopped
                with suppress(subprocess.TimeoutExpired):
                    messages = process.communicate(timeout=TICK_S)[1]
                    return process.returncode, messages
            return None, ""
        finally:
            process.kill()


def _failure(code: int, messages: str) -> Exception:
    if -code in CRASHES:
        return BadVideo(f"decoder crashed: {signal.Signals(-code).name}")
    if code < 0 or code == 255:  # ffmpeg's own code after SIGTERM or SIGINT
        return UserError(f"ffmpeg was stopped (code {code}), most often for lack of memory.")
    cause = messages.strip().rpartition("\n")[2].rpartition(": ")[2]
    if "No such file" in cause:
        return UserError(f"ffmpeg: {messages.strip()}")
    return BadVideo(NO_SOUND if "matches no streams" in messages else f"undecodable: {cause}")
