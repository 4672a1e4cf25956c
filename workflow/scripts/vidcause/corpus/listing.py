"""Searches, channels and playlists. Each is listed once and saved, so that a rerun studies the same corpus."""

import re
from collections.abc import Iterator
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
    return [
        replace(video, title=entry["title"], duration_s=entry["duration_s"])
        for entry in record["entries"]
        if (video := remote_video(entry["url"]))
    ]


def save_listing(source: str, download: Download) -> None:
    """List a source afresh. An earlier listing is kept beside it, under the time it ended."""
    from vidcause.corpus.youtube import YouTube

    # Without the extractor argument, an incomplete page ends the list early with only a warning.
    strict = {"youtube": {"raise_incomplete_data": ["true"]}}
    log.info("Listing %s", source)
    try:
        found = YouTube(download).call(
            lambda client: client.extract_info(_request(source, download), download=False),
            extract_flat="in_playlist",
            extractor_args=strict,
        )
    except Refusal as refusal:
        raise UserError(f"Could not list '{source}': {refusal}") from None
    entries = list(_entries(found))
    if not entries:
        raise UserError(f"'{source}' lists no videos.")
    path, now = listing_path(source, download), datetime.now(UTC)
    if earlier := read_record(path):
        write_json(path.with_suffix(f".until-{now:%Y%m%dT%H%M%S}.json"), earlier)
    write_json(path, {"source": source, "listed": now.isoformat(timespec="seconds"), "entries": entries})


def _request(source: str, download: Download) -> str:
    if words := search_words(source):
        return f"ytsearch{download.search_results}:{words}"
    url = as_url(source) or source
    parts = urlsplit(url)
    if is_youtube(url) and re.fullmatch(r"/(@[^/]+|(channel|c|user)/[^/]+)(/featured)?/?", parts.path):
        # A bare channel gives one playlist a tab.
        return f"https://www.youtube.com{parts.path.rstrip('/').removesuffix('/featured')}/videos"
    return url


def _entries(info: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "entries" in info:
        for entry in filter(None, info["entries"]):
            yield from _entries(entry)
    elif "status" not in (facts := page_record(info)):
        url = info.get("webpage_url") or info["url"]
        if remote_video(url):  # searches also find channels
            yield facts | {"url": url, "title": facts["title"] or ""}
