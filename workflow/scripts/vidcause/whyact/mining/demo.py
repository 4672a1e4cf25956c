"""Made-up vlogs for the demo: drawn pictures, a beep for each word, and captions."""

import json
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from vidcause import trace
from vidcause.media.video.drawing import write_video
from vidcause.media.video.ffmpeg import add_sound
from vidcause.media.words import Word

FPS, WIDTH, HEIGHT, RATE = 25, 192, 108, 8000
WORD_S, PAUSE_S = 0.36, 0.8


def speak(lines: list[str]) -> list[list[Word]]:
    """Evenly timed words, with a pause before each line."""
    spoken, clock_s = [], 0.0
    for line in lines:
        texts = line.split()
        edges = [round(clock_s + PAUSE_S + WORD_S * n, 3) for n in range(len(texts) + 1)]
        spoken.append(list(map(Word, texts, edges, edges[1:])))
        clock_s = edges[-1]
    return spoken


def as_json3(lines: list[list[Word]]) -> str:
    def event(line: list[Word]) -> dict[str, object]:
        start = round(1000 * line[0].start_s)
        segs = [{"utf8": f" {word.text}", "tOffsetMs": round(1000 * word.start_s) - start} for word in line]
        return {"tStartMs": start, "dDurationMs": round(1000 * line[-1].end_s) - start, "segs": segs}

    return json.dumps({"events": [event(line) for line in lines]})


def as_srt(lines: list[list[Word]]) -> str:
    def stamp(time_s: float) -> str:
        return f"{time_s // 3600:02.0f}:{time_s // 60 % 60:02.0f}:{time_s % 60:06.3f}".replace(".", ",")

    return "\n".join(
        f"{number}\n{stamp(line[0].start_s)} --> {stamp(line[-1].end_s)}\n{' '.join(word.text for word in line)}\n"
        for number, line in enumerate(lines, 1)
    )


def as_vtt(lines: list[list[Word]]) -> str:
    cues = [line.replace(",", ".") if "-->" in line else line for line in as_srt(lines).split("\n")]
    return "\n".join(["WEBVTT", "", *cues])


def pictures(words: list[Word], duration_s: float, moving: bool, seed: int) -> Iterator[np.ndarray]:
    """A wall of tiles that the camera pans along, or stays on, above the word that is being said."""
    wall = np.random.default_rng(seed).integers(60, 230, (6, 128, 3), np.uint8).repeat(18, 0).repeat(18, 1)
    for frame in range(round(duration_s * FPS)):
        picture = wall[:, (frame % (wall.shape[1] - WIDTH) if moving else 0) :][:, :WIDTH].copy()
        said = next((word.text for word in words if word.start_s <= frame / FPS < word.end_s), "")
        cv2.putText(picture, said, (6, HEIGHT - 8), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
        yield picture


def write_beeps(path: Path, words: list[Word], duration_s: float) -> None:
    samples, ticks = np.zeros(round(duration_s * RATE)), np.arange(RATE // 8)
    for word in words:
        tone = np.sin(2 * np.pi * (200 + 20 * len(word.text)) * ticks / RATE) * np.hanning(len(ticks))
        samples[round(word.start_s * RATE) + ticks] = 2000 * tone
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def write_vlog(target: Path, text: list[str], captions: str = "en.vtt", moving: bool = True, seed: int = 0) -> None:
    """A video, and beside it its captions in the format that the suffix names."""
    lines = speak(text)
    words = [word for line in lines for word in line]
    duration_s = words[-1].end_s + PAUSE_S
    with tempfile.TemporaryDirectory() as scratch:
        picture, sound = Path(scratch, "picture.mp4"), Path(scratch, "sound.wav")
        write_video(picture, pictures(words, duration_s, moving, seed), FPS)
        write_beeps(sound, words, duration_s)
        add_sound(picture, sound, trace.makes(target, editable=True))
    file = trace.makes(target.with_suffix(f".{captions}"), editable=True)
    file.write_text({".json3": as_json3, ".srt": as_srt, ".vtt": as_vtt}[file.suffix](lines), encoding="utf-8")
