"""Fetches a video's English captions, without the video."""

import re
import tempfile
from pathlib import Path
from typing import Any

from yt_dlp import YoutubeDL

from vidcause.corpus.download import fetch_all
from vidcause.corpus.records import file_record, page_record, record_path
from vidcause.corpus.verdicts import Refusal
from vidcause.corpus.video import Video
from vidcause.corpus.youtube import YouTube
from vidcause.settings import Download

KIND = "captions"
NO_CAPTIONS = "no captions"
Track = dict[str, Any]


def download_captions(videos: list[Video], download: Download) -> list[Video]:
    """Give each kept video the path of its captions. One that has none is dropped with the reason NO_CAPTIONS."""
    return fetch_all(videos, KIND, download, _fetch)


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


def _fetch(youtube: YouTube, video: Video) -> dict[str, Any]:
    target = record_path(video, KIND, youtube.options)

    def request(client: YoutubeDL) -> dict[str, Any]:
        info = client.extract_info(video.url, download=False)
        if "status" in (facts := page_record(info)):
            return facts
        if language := _spoken_language(info):  # English subtitles of other speech are not what the speaker said
            return facts | {"status": "dropped", "reason": f"not English: YouTube hears '{language}'"}
        track = choose_track(info)
        if track:
            track.setdefault("http_headers", info.get("http_headers"))
            return file_record(_save(client, track, target.with_suffix(f".en.{track['ext']}")), **facts)
        if any(re.search(r"(?is)subtitles.*po token|po token.*subtitles", w) for w in client.params["logger"].warnings):
            raise Refusal("retry", "YouTube withholds the captions without a PO token")
        return facts | {"status": "dropped", "reason": NO_CAPTIONS}

    # Asking for captions makes extractors list them. Nothing is written, since nothing is downloaded.
    return youtube.call(request, writesubtitles=True, writeautomaticsub=True, format="ba/bv/b")


def _save(client: YoutubeDL, track: Track, target: Path) -> Path:
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        file = Path(scratch, "track")
        if "data" in track:
            file.write_text(track["data"], encoding="utf-8")
        else:
            client.dl(str(file), track, subtitle=True)
        if not file.exists() or not file.stat().st_size:
            raise Refusal("retry", "YouTube sent empty captions")
        return file.replace(target)
