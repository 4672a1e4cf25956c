"""Fetches a video's English captions, without the video."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from yt_dlp import YoutubeDL

from vidcause.corpus.fetching import fetch_all
from vidcause.corpus.records import page_record
from vidcause.corpus.verdicts import Refusal
from vidcause.corpus.video import Video
from vidcause.corpus.youtube import YouTube
from vidcause.settings import Download

KIND = "captions"
NO_CAPTIONS = "no captions"
PARAMETERS = {
    # Asking for captions makes extractors list them. Nothing is written, since nothing is downloaded.
    "writesubtitles": True,
    "writeautomaticsub": True,
    "format": "ba/bv/b",
    "verbose": True,  # only then does yt-dlp say that it has left captions out
}
Track = dict[str, Any]


def download_captions(videos: Sequence[Video], download: Download) -> list[Video]:
    """Give each kept video the path of its captions. One that has none is dropped with the reason NO_CAPTIONS."""
    return fetch_all(videos, KIND, download, _fetch, PARAMETERS)


def choose_track(info: dict[str, Any]) -> Track | None:
    """Manual English first, then what YouTube heard in English. An automatic `en` may be a machine translation."""
    manual, automatic = info.get("subtitles") or {}, info.get("automatic_captions") or {}
    offers = [manual[name] for name in sorted(manual) if _is_english(name)]
    if _spoken_language(info) is None:
        offers += [automatic[name] for name in sorted(automatic, key=lambda n: "-orig" not in n) if _is_english(name)]
    for tracks in offers:
        for extension in ("json3", "vtt", "srt"):
            for track in tracks:
                if track.get("ext") == extension and "tlang=" not in track.get("url", ""):
                    return dict(track)
    return None


def _is_english(language: str) -> bool:
    return bool(re.match(r"en(-|$)", language))


def _spoken_language(info: dict[str, Any]) -> str | None:
    """The language, if it is known and not English. A dubbed video has an `-orig` track for each dub."""
    heard = [name.removesuffix("-orig") for name in info.get("automatic_captions") or {} if name.endswith("-orig")]
    languages = [info["language"]] if len(heard) != 1 and info.get("language") else heard
    return None if not languages or any(map(_is_english, languages)) else languages[0]


def _fetch(youtube: YouTube, url: str, folder: Path) -> dict[str, Any]:
    info = youtube.read_page(url)
    if "status" in (facts := page_record(info)):
        return facts
    if language := _spoken_language(info):  # English subtitles of other speech are not what the speaker said
        return facts | {"status": "dropped", "reason": f"not English: YouTube hears '{language}'"}
    if track := choose_track(info):
        track.setdefault("http_headers", info.get("http_headers"))
        return facts | {"file": _save(youtube.client, track, folder / f"captions.en.{track['ext']}")}
    # Among all messages so far: yt-dlp may not repeat this one when the video is tried again.
    about_it = [text.lower() for text in youtube.messages.warnings + youtube.messages.notes if info["id"] in text]
    if any("subtitles" in text and "po token" in text for text in about_it):
        raise Refusal("retry", "YouTube withholds the captions without a PO token")
    return facts | {"status": "dropped", "reason": NO_CAPTIONS}


def _save(client: YoutubeDL, track: Track, file: Path) -> Path:
    if "data" in track:
        file.write_text(track["data"], encoding="utf-8")
    else:
        client.dl(str(file), track, subtitle=True)
    if not file.exists() or not file.stat().st_size:
        raise Refusal("retry", "YouTube sent empty captions")
    return file
