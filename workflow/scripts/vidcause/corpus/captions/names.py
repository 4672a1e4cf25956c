"""Which caption files are named after a video."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from vidcause.corpus.ids import file_id
from vidcause.corpus.sources import VIDEO_SUFFIXES

# Those with word times first.
SUFFIXES = (".json3", ".vtt", ".srt", ".json", ".ass", ".ssa", ".ttml", ".dfxp", ".smi", ".sami", ".sbv")
SUBFOLDERS = [spell(name) for name in ("subs", "subtitles", "captions", "transcripts") for spell in (str, str.title)]
ENGLISH = re.compile(r"en(?:g|glish)?(?:[-_][\w-]+)?", re.IGNORECASE)
KIND = re.compile(
    r"sdh|cc|default|forced|auto(?:[- ]?generated)?|captions?|subs?|subtitles?|transcript|track\d+", re.IGNORECASE
)
# What tools add to a name: any language after a dot, and the words above after anything, as in "a (English).srt".
TAG = re.compile(
    rf"(?:[._ (\[-]+({KIND.pattern}|{ENGLISH.pattern})|\.([a-z]{{2,3}}(?:[-_][\w-]+)?))[)\]]*$", re.IGNORECASE
)


class Named(NamedTuple):
    """The best sorts first."""

    is_foreign: bool
    is_unmarked: bool
    format: int
    tags: int
    file: str  # from the video's folder


def named_captions(video: Path) -> list[Named]:
    """`<name>.en.vtt`, `<name>.srt` and the like. The name is the video's id, or its file's with or without suffix."""
    folder = video.parent.absolute()
    index = _index(
        folder, tuple((n, (folder / n).stat().st_mtime_ns) for n in ("", *SUBFOLDERS) if (folder / n).is_dir())
    )
    return sorted({entry for name in _names(video) for entry in index.get(name, [])})


def _names(video: Path) -> set[str]:
    return {unicodedata.normalize("NFC", name) for name in (video.stem, video.name, file_id(video)[0])}


@lru_cache(maxsize=16)
def _index(folder: Path, changed_ns: tuple[tuple[str, int], ...]) -> dict[str, list[Named]]:
    """The caption files for each name. They are listed again when the folder or one of its subfolders has changed."""
    files = [file for subfolder, _ in changed_ns for file in (folder / subfolder).iterdir()]
    videos = {name for file in files if file.suffix.lower() in VIDEO_SUFFIXES for name in _names(file)}
    index: dict[str, list[Named]] = {}
    for file in files:
        if file.suffix.lower() not in SUFFIXES or not file.is_file():
            continue
        name, tags = unicodedata.normalize("NFC", file.stem), list[str]()
        while "forced" not in tags:  # forced subtitles hold only what is said in another language
            is_english = any(map(ENGLISH.fullmatch, tags))
            is_foreign = not is_english and not all(map(KIND.fullmatch, tags))
            rank = (is_foreign, not is_english, SUFFIXES.index(file.suffix.lower()), len(tags))
            index.setdefault(name, []).append(Named(*rank, str(file.relative_to(folder))))
            # "day.one.srt" is not for "day.mp4" if there is a "day.one.mp4".
            if name in videos or not (tag := TAG.search(name)):
                break
            name, tags = name[: tag.start()], [*tags, (tag[1] or tag[2]).lower()]
    return index
