"""Finds the caption file beside a video, and reads one of any format."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from vidcause.corpus.captions.json_formats import json_cues
from vidcause.corpus.captions.subtitles import subtitle_cues
from vidcause.corpus.ids import file_id
from vidcause.errors import UserError
from vidcause.files import read_text
from vidcause.media.words import BadTranscript, Word, timed_words

MAX_MB = 20  # twenty hours or more of automatic captions
SUFFIXES = (".json3", ".vtt", ".srt", ".json")  # those with word times first
LANGUAGE = re.compile(r"(.+)\.([a-z]{2,3}(?:[-_][\w-]+)?|english)", re.IGNORECASE)
ENGLISH = re.compile(r"(en|eng|english)([-_].*)?", re.IGNORECASE)


def read_captions(path: Path) -> list[Word]:
    """The content decides the format, not the name. Raises BadTranscript."""
    if path.stat().st_size > MAX_MB * 1_000_000:
        raise BadTranscript(f"captions too large: {path} is over {MAX_MB} MB")
    try:
        text = unicodedata.normalize("NFC", read_text(path))
        parse = json_cues if text.lstrip().startswith(("{", "[")) else subtitle_cues
        words = timed_words(parse(text)) if text.strip() else []
    except UserError as error:
        raise BadTranscript(f"malformed captions: {error}") from None
    except ValueError as error:
        raise BadTranscript(f"malformed captions: {path}: {error}") from None
    if not words:
        raise BadTranscript(f"empty captions: {path} holds no spoken word")
    return words


def find_captions(video: Path) -> Path | None:
    """`<name>.en.vtt`, `<name>.srt` and the like. The name is the video's id, or its file's with or without suffix."""
    index = _index(video.parent.absolute(), video.parent.stat().st_mtime_ns)
    found = [entry for name in (video.stem, video.name, file_id(video)[0]) for entry in index.get(name, [])]
    return video.with_name(min(found)[-1]) if found else None


@lru_cache(maxsize=16)
def _index(folder: Path, _changed_ns: int) -> dict[str, list[tuple[int, int, str]]]:
    """The caption files for each name, ranked: marked as English, unmarked, marked as another language."""
    index: dict[str, list[tuple[int, int, str]]] = {}
    for file in folder.iterdir():
        if file.suffix.lower() in SUFFIXES and file.is_file():
            order = SUFFIXES.index(file.suffix.lower())
            index.setdefault(file.stem, []).append((1, order, file.name))
            if marked := LANGUAGE.fullmatch(file.stem):
                index.setdefault(marked[1], []).append((0 if ENGLISH.fullmatch(marked[2]) else 2, order, file.name))
    return index
