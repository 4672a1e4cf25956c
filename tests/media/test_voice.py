"""Whichever track and channel the speech is in, it is what Whisper and the clips get."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.recordings import ffmpeg, numbered
from vidcause.media.video import voice
from vidcause.media.video.clips import cut_clip
from vidcause.media.video.ffmpeg import Sound, extract_sound
from vidcause.media.video.timeline import read_timeline

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
TUNE = "aevalsrc='0.7*sin(2*PI*220*pow(2\\,mod(floor(3*t)*5\\,12)/12)*t)*exp(-3*mod(3*t\\,1))':d=4:s=22050"
ENGLISH, GERMAN, MUSIC, SILENCE = "1", "2", "3", "4"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    for name, text in {
        "en": "Today I am cleaning the kitchen because of you.",
        "de": "Heute putze ich die Küche.",
    }.items():
        subprocess.run(["espeak-ng", "-v", name, "-s", "140", "-w", folder / f"{name}.wav", text], check=True)
    others = f'-i {folder}/de.wav -f lavfi -i "{TUNE}" -f lavfi -i anullsrc=d=4:r=22050:cl=mono'
    return f"-i {numbered(folder / 'a.mp4', 4)} -i {folder}/en.wav {others}", heard(folder / "en.wav", folder)


def heard(path, folder=Path()):
    extract_sound(Path(path), folder / "sound", 8000)
    return np.fromfile(folder / "sound", "<i2")[: 2 * 8000].astype(float)


def channels(*sources):
    return f"-filter_complex {''.join(f'[{source}]' for source in sources)}amerge={len(sources)}"


RECORDINGS = {
    "out of phase": f"-map {ENGLISH} -af pan=stereo|c0=c0|c1=-1*c0",
    "one channel silent": channels(SILENCE, ENGLISH),
    "music on the other channel": channels(MUSIC, ENGLISH),
    "channel 4 of 6, which a downmix drops": channels(MUSIC, MUSIC, SILENCE, ENGLISH, SILENCE, SILENCE),
    "after a silent track": f"-map {SILENCE} -map {ENGLISH}",
    "after a track of music": f"-map {MUSIC} -map {ENGLISH}",
    "the default track": f"-map {GERMAN} -map {ENGLISH} -disposition:a:0 0 -disposition:a:1 default",
    "after a dub": f"-map {GERMAN} -map {ENGLISH} -metadata:s:a:0 language=ger -metadata:s:a:1 language=eng",
    "after a commentary": f"-map {GERMAN} -map {ENGLISH} -disposition:a:0 comment",
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_speech_is_heard(inputs, name):
    sources, speech = inputs
    ffmpeg(f"{sources} {RECORDINGS[name]} -map 0 -c:v copy -c:a pcm_s16le a.mkv")
    cut_clip(Path("a.mkv"), read_timeline(Path("a.mkv")), 0, 3, Path("clip.mp4"))
    for found in (heard("a.mkv"), heard("clip.mp4")):
        assert np.corrcoef(found, speech)[0, 1] > 0.95 and found.std() > 0.4 * speech.std()


def test_two_speakers_with_a_channel_each_are_both_heard(inputs):
    ffmpeg(f"{inputs[0]} {channels(ENGLISH, GERMAN)} a.wav")
    assert Sound(Path("a.wav")).choose()[1] == [1, 1]


def test_ordinary_stereo_needs_no_detector(inputs, monkeypatch):
    monkeypatch.setattr(voice, "speech_seconds", None)
    ffmpeg(f"{inputs[0]} {channels(MUSIC, ENGLISH)} -map 0 -c:v copy wide.mp4")
    cut_clip(Path("wide.mp4"), read_timeline(Path("wide.mp4")), 0, 1, Path("clip.mp4"))  # a clip keeps both channels
    ffmpeg(f"{inputs[0]} -map {ENGLISH} -ac 2 a.m4a")
    assert np.corrcoef(heard("a.m4a"), inputs[1])[0, 1] > 0.95
