"""Finds a video's captions, beside it or inside it, and reads them."""

import re
import unicodedata
from itertools import islice
from pathlib import Path

from vidcause.corpus.captions.json_formats import json_cues
from vidcause.corpus.captions.names import named_captions
from vidcause.corpus.captions.screens import spoken_cues
from vidcause.corpus.captions.speakers import without_speakers
from vidcause.corpus.captions.subtitles import subtitle_cues
from vidcause.corpus.captions.tracks import CONTAINERS, track_screens
from vidcause.errors import BadVideo
from vidcause.files import read_text
from vidcause.media.words import BadTranscript, Cue, Word, timed_words

MAX_MB = 20  # twenty hours or more of automatic captions
JSON = re.compile(r"\s*(?:\{\s*[\"}]|\[\s*[\[{\]])")  # ASS and MicroDVD open with a bracket too
# Cameras log their settings and place as subtitles, and web players their thumbnails.
READINGS = re.compile(r"#xywh=|\b(?:Frame|Srt)Cnt\b|\bGPS ?[(:]|\bISO ?[: ] ?\d+,? (?:EV|Shutter)|\$G[PN]RMC")
# What still shows that JSON was a transcript, when it no longer reads as one.
DAMAGED_JSON = re.compile(
    r'"tStartMs"|(?:\A\s*|"(?:segments|chunks|snippets)"\s*:\s*)\[\s*\{'
    r'(?=[^{}]*"text")[^{}]*"(?:start"|timestamp": ?\[)'
)
TRACK_SAMPLE = 10  # screens


def find_captions(video: Path) -> Path | None:
    """A caption file, or the video itself if it has a track of them. A file in another language comes last."""
    files = (entry for entry in named_captions(video) if _holds_captions(video.parent / entry.file))
    best = next(files, None)
    if (not best or best.is_foreign) and _has_track(video):
        return video
    return video.parent / best.file if best else None


def read_captions(path: Path) -> list[Word]:
    """Of what `find_captions` gave. A file's content decides its format, not its name. Raises BadTranscript."""
    is_track = path.suffix.lower() in CONTAINERS
    if not is_track and _is_too_large(path):
        raise BadTranscript(f"captions too large: {path} is over {MAX_MB} MB")
    try:
        cues = spoken_cues(list(track_screens(path))) if is_track else _file_cues(path)
    except (ValueError, BadVideo) as error:
        raise BadTranscript(f"malformed captions: {path}: {error}") from None
    if not (words := timed_words(without_speakers(cues))):
        raise BadTranscript(f"empty captions: {path} holds no spoken word")
    return words


def _file_cues(path: Path) -> list[Cue]:
    text = unicodedata.normalize("NFC", read_text(path)).replace("\0", " ")
    return (json_cues if JSON.match(text) else subtitle_cues)(text) if text.strip() else []


def _is_too_large(path: Path) -> bool:
    return path.stat().st_size > MAX_MB * 1_000_000


def _holds_captions(path: Path) -> bool:
    """Bad captions count, so that the user hears of them. But much that is called .json was never meant as any."""
    if path.suffix.lower() != ".json":
        return _is_too_large(path) or not READINGS.search(read_text(path), endpos=2000)
    if _is_too_large(path):
        return False
    try:
        return bool(_file_cues(path))
    except ValueError:
        return bool(DAMAGED_JSON.search(read_text(path)))


def _has_track(video: Path) -> bool:
    if video.suffix.lower() not in CONTAINERS or not video.is_file():
        return False
    try:
        text = " ".join(line for screen in islice(track_screens(video), TRACK_SAMPLE) for line in screen.shown)
    except (BadVideo, MemoryError):  # a damaged index asks for gigabytes; the video is judged when it is measured
        return False
    return bool(re.search(r"[^\W\d_]{2}", text)) and not READINGS.search(text)
