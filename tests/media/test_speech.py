import shutil
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

from support.videos import noise_video
from vidcause.errors import UserError
from vidcause.media.speech import RATE, Transcriber, sound_windows
from vidcause.media.video.ffmpeg import extract_sound
from vidcause.media.words import BadTranscript
from vidcause.models import fetch_model


@pytest.fixture(scope="module")
def whisper():
    return Transcriber(fetch_model("openai/whisper-tiny"))


def wav(samples):
    with wave.open("sound.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return Path("sound.wav")


def test_real_speech_gives_timed_words_wherever_it_lies(test_data, whisper):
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
