"""A file's speech as timed words, half a minute at a time."""

import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from vidcause.device import encoder_device
from vidcause.errors import BadVideo, UserError
from vidcause.files import read_record
from vidcause.media.video.ffmpeg import NO_SOUND, extract_sound
from vidcause.media.whisper.heard import RATE, WINDOW_S, Heard, is_english
from vidcause.media.words import BadTranscript, Cue, Word, timed_words
from vidcause.models import Model

SEAM_S = 5  # a window ends at the quietest moment of its last seconds, so that no word is cut
SILENCE = 0.002  # of full scale, about -54 dB
WINDOWS_AT_ONCE = 4
FOREIGN_WINDOWS = 4  # so many more than in English settle that a video is not
# Whisper's own limits for a window without speech, and for text that has fallen into a loop.
MAX_NO_SPEECH = 0.6
MAX_COMPRESSION = 2.4


class Transcriber:
    whisper: Callable[[Sequence[np.ndarray]], list[Heard]]

    def __init__(self, model: Model) -> None:
        if model.config.get("model_type") != "whisper":
            raise UserError(f"whyact.speech_model: '{model.name}' is no Whisper model, such as openai/whisper-small.")
        if not read_record(model.folder / "generation_config.json").get("alignment_heads"):
            raise UserError(f"'{model.name}' cannot time words: its generation_config.json has no alignment_heads.")
        if encoder_device().startswith("cuda"):
            from vidcause.media.whisper.on_gpu import GpuWhisper

            self.whisper = GpuWhisper(model)
        else:
            from vidcause.media.whisper.on_cpu import CpuWhisper

            self.whisper = CpuWhisper(model)

    def __call__(self, path: Path) -> list[Word]:
        """Raises BadTranscript if nothing is said in English, and BadVideo if the file cannot be decoded."""
        cues: list[Cue] = []
        foreign: list[str] = []
        guesses: list[str] = []
        for start_s, length_s, heard in self._listen(path):
            if heard.no_speech > MAX_NO_SPEECH:
                continue
            if not is_english(heard.languages):  # music and noise get some language too, but seldom a sure one
                best = max(heard.languages, key=heard.languages.__getitem__)
                (foreign if heard.languages[best] > 0.5 else guesses).append(best.strip("<|>"))
            elif heard.words and not _loops("".join(word for _, word in heard.words)):
                pieces = [(start_s + min(time_s, length_s), word) for time_s, word in heard.words]
                cues.append(Cue(pieces, start_s + length_s))
            if len(foreign) >= len(cues) + FOREIGN_WINDOWS:
                break
        if len(foreign) > len(cues):
            raise BadTranscript(f"not English: Whisper hears '{max(foreign, key=foreign.count)}'")
        words = timed_words(cues)
        if not words:
            raise BadTranscript(f"not English: music, or perhaps '{guesses[0]}'" if guesses else "silent: no speech")
        return words

    def _listen(self, path: Path) -> Iterator[tuple[float, float, Heard]]:
        """The start and length of each window that is not silent, and what it holds."""
        windows = _audible(sound_windows(path))
        while batch := list(islice(windows, WINDOWS_AT_ONCE)):
            for (start_s, samples), heard in zip(batch, self.whisper([sound for _, sound in batch]), strict=True):
                yield start_s, len(samples) / RATE, heard


def _audible(windows: Iterator[tuple[float, np.ndarray]]) -> Iterator[tuple[float, np.ndarray]]:
    """Whisper puts its first word at the start of what it hears, silent or not."""
    for start_s, samples in windows:
        if len(audible := np.flatnonzero(np.abs(samples) > SILENCE)):
            yield start_s + int(audible[0]) / RATE, samples[audible[0] :]


def _loops(text: str) -> bool:
    return len(text.encode()) > MAX_COMPRESSION * len(zlib.compress(text.encode()))


def sound_windows(path: Path) -> Iterator[tuple[float, np.ndarray]]:
    """The start and samples of each window. The sound waits on disk, so that memory does not grow with its length."""
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, "sound")
        try:
            extract_sound(path, raw, RATE)
        except BadVideo as problem:
            raise (BadTranscript(NO_SOUND) if str(problem) == NO_SOUND else problem) from None
        done, total = 0, raw.stat().st_size // 2
        while done < total:
            samples = np.fromfile(raw, "<i2", WINDOW_S * RATE, offset=2 * done).astype(np.float32) / 32768
            if done + len(samples) < total:
                tenths = np.square(samples[-SEAM_S * RATE :]).reshape(-1, RATE // 10).sum(1)
                samples = samples[: (WINDOW_S - SEAM_S) * RATE + int(tenths.argmin()) * RATE // 10 + RATE // 20]
            yield done / RATE, samples
            done += len(samples)
