"""Searches, channels and playlists. Each is listed once and saved, so that a rerun studies the same corpus."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from vidcause.corpus.ids import as_url, is_youtube, remote_video
from vidcause.corpus.records import page_record
from vidcause.corpus.verdicts import Refusal
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import digest, read_record, write_json
from vidcause.progress import log
from vidcause.settings import Download


def search_words(source: str) -> str | None:
    match = re.match(r"search\s*:\s*(\S.*)", source, re.IGNORECASE)
    return match[1] if match else None


def listing_path(source: str, download: Download) -> Path:
    return download.folder / "listings" / f"{digest(_request(source, download))}.json"


def read_listing(source: str, download: Download) -> list[Video]:
    path = listing_path(source, download)
    if not path.exists():
        save_listing(source, download)
    record = read_record(path)
    if not record:
        raise UserError(f"{path}, the saved listing of '{source}', is damaged. Restore it, or run `vidcause refresh`.")
    if cause := record.get("broke_off"):
        count = len(record["entries"])
        log.warning(
            "The list of '%s' breaks off after %d videos (%s). `vidcause refresh` tries again.", source, count, cause
        )
    return [
        replace(video, title=entry["title"], duration_s=entry["duration_s"])
        for entry in record["entries"]
        if (video := remote_video(entry["url"]))
    ]


def save_listing(source: str, download: Download) -> None:
    """List a source afresh. An earlier listing is kept beside it, under the time it ended."""
    log.info("Listing %s", source)
    try:
        entries, broke_off = _list(_request(source, download), download)
    except Refusal as refusal:
        raise UserError(f"Could not list '{source}': {refusal}") from None
    if not entries:
        raise UserError(f"'{source}' lists no videos.")
    path, now = listing_path(source, download), datetime.now(UTC)
    if earlier := read_record(path):
        write_json(path.with_suffix(f".until-{now:%Y%m%dT%H%M%S}.json"), earlier)
    listed = now.isoformat(timespec="seconds")
    write_json(path, {"source": source, "listed": listed, "broke_off": broke_off, "entries": entries})


def _list(request: str, download: Download) -> tuple[list[dict[str, Any]], str | None]:
    """The videos, and the error at which they end if YouTube never serves one of the pages."""
    from vidcause.corpus.youtube import YouTube

    attempts: list[list[Mapping[str, Any]]] = []  # the entries that each has come to

    def attempt(client: Any) -> Any:
        attempts.append([])
        return client.extract_info(request, download=False)

    youtube = YouTube(
        download,
        extract_flat="in_playlist",
        # Without this, an incomplete page ends the list early with only a warning.
        extractor_args={"youtube": {"raise_incomplete_data": ["true"]}},
        # With these two, yt-dlp shows each entry as it comes.
        lazy_playlist=True,
        match_filter=lambda entry, incomplete: attempts[-1].append(entry) if "url" in entry else None,
    )
    with youtube.client:
        while True:
            try:
                return list(_entries(youtube.call(attempt))), None
            except Refusal as refusal:
                if refusal.verdict == "blocked":
                    youtube.wait_out(refusal)
                    attempts.clear()
                elif not attempts[-1]:
                    raise
                elif len(attempts[-1]) in map(len, attempts[:-1]):
                    return list(_entries({"entries": max(attempts, key=len)})), str(refusal)
                elif len(attempts) > download.retries + 1:
                    raise


def _request(source: str, download: Download) -> str:
    if words := search_words(source):
        return f"ytsearch{download.search_results}:{words}"
    url = as_url(source) or source
    parts = urlsplit(url)
    if is_youtube(url) and re.fullmatch(r"/(@[^/]+|(channel|c|user)/[^/]+)(/featured)?/?", parts.path):
        # A bare channel gives one playlist a tab.
        return f"https://www.youtube.com{parts.path.rstrip('/').removesuffix('/featured')}/videos"
    return url


def _entries(info: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    if "entries" in info:
        for entry in filter(None, info["entries"]):
            yield from _entries(entry)
    elif "status" not in (facts := page_record(info)):
        url = info.get("webpage_url") or info["url"]
        if remote_video(url):  # searches also find channels
            yield facts | {"url": url, "title": facts["title"] or ""}
