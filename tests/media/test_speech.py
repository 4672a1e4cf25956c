import shutil
import subprocess
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from support.videos import noise_video
from vidcause.corpus.sources import local_video
from vidcause.errors import UserError
from vidcause.media.speech import RATE, Transcriber, sound_windows
from vidcause.media.video.ffmpeg import extract_sound
from vidcause.media.whisper.on_gpu import GpuWhisper
from vidcause.media.words import BadTranscript, Word
from vidcause.models import fetch_model
from vidcause.whyact.mining import heard


@pytest.fixture(scope="module")
def whisper():
    return Transcriber(fetch_model("openai/whisper-tiny"))


def wav(samples):
    with wave.open("sound.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return Path("sound.wav")


@pytest.mark.parametrize("backend", ["found", "torch"])
def test_real_speech_gives_timed_words_wherever_it_lies(test_data, whisper, backend, monkeypatch):
    if backend == "torch":  # what a GPU runs
        monkeypatch.setattr(whisper, "whisper", GpuWhisper(fetch_model("openai/whisper-tiny")))
    extract_sound(test_data / "footage/vlogs/-AzBDUeKA8A_0-04-22_0-04-33.mp4", Path("raw"), RATE)
    words = whisper(wav(np.concatenate([np.zeros(63 * RATE), np.fromfile("raw", "<i2")])))
    assert "drinking tons and tons of water" in " ".join(word.text for word in words)
    starts = [word.start_s for word in words]
    assert starts == sorted(starts)
    assert 63 <= starts[0] < 64 and 73 < words[-1].end_s < 74.2
    assert next(word.start_s for word in words if word.text == "drinking") == pytest.approx(63 + 4.8, abs=0.5)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_other_languages_are_not_translated(whisper):
    text = "Hoy voy a limpiar la cocina porque mis amigos vienen esta noche a cenar con nosotros"
    subprocess.run(["espeak-ng", "-v", "es", "-w", "es.wav", text], check=True)
    with pytest.raises(BadTranscript, match=r"^not English"):
        whisper(Path("es.wav"))


def test_silent_videos_have_a_reason(whisper):
    with pytest.raises(BadTranscript, match="silent: no speech"):
        whisper(wav(np.zeros(40 * RATE)))
    with pytest.raises(BadTranscript, match="silent: no sound track"):
        whisper(noise_video(Path("mute.mp4")))


@pytest.mark.parametrize("samples", [1, 700, 30 * RATE + 1])
def test_a_click_or_a_sliver_of_a_window_is_no_crash(whisper, samples):
    sound = np.zeros(samples)
    sound[-700:] = 9000 * np.cos(np.arange(len(sound[-700:])) / 5)
    with suppress(BadTranscript):
        assert all(word.end_s <= samples / RATE + 0.01 for word in whisper(wav(sound)))


@pytest.mark.parametrize("in_project", [True, False])
def test_a_file_is_heard_once_even_if_nothing_is_said(in_project, tiny_encoder, monkeypatch):
    files, model, words = [], fetch_model(tiny_encoder), [Word("hello", 0.5, 1.0)]

    def transcribe(file):
        files.append(file.read_text())
        if files[-1] == "mute":
            raise BadTranscript("silent: no speech")
        return words

    def hear(content, name):
        Path(name).write_text(content)
        return heard.heard_words(local_video(Path(name)), model, lambda: Path(name), in_project)

    monkeypatch.setattr(heard, "_transcriber", lambda model: transcribe)
    monkeypatch.setattr(heard, "model_cache", lambda model: Path("cache"))
    for name in ("first.mp4", "renamed.mp4"):
        assert hear("talk", name) == words
        with pytest.raises(BadTranscript, match="silent: no speech"):
            hear("mute", name)
    assert files == ["talk", "mute"] and Path("results").exists() == in_project


def test_windows_hold_every_sample_once_and_meet_in_a_pause():
    samples = np.random.default_rng(0).integers(-9000, 9000, 70 * RATE)
    samples[27 * RATE : 28 * RATE] = 0
    starts, windows = zip(*sound_windows(wav(samples)), strict=True)
    assert np.array_equal(np.concatenate(windows) * 32768, samples)
    assert max(map(len, windows)) <= 30 * RATE
    assert 27 < starts[1] < 28 and starts[1] == len(windows[0]) / RATE


def test_another_kind_of_model_is_refused(tiny_encoder):
    with pytest.raises(UserError, match="no Whisper model"):
        Transcriber(fetch_model(tiny_encoder))
