"""Searches the project by phrase, for moments that can start a category."""

import threading
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import Any

from vidcause.changeit.search import Search
from vidcause.config import Config
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.models import project_model
from vidcause.planning.changeit import Study
from vidcause.review.category import OpenCategory

HITS = 12
_searching = threading.Lock()


def find_moments(config: Config, phrase: str) -> list[dict[str, Any]]:
    """Among the categories' videos, since a new category takes its `videos` from the one that has the hit."""
    videos: dict[str, Video] = {}
    homes: dict[str, dict[str, Any]] = {}
    for name in Study(config).sheet:
        with suppress(UserError):  # not encoded yet
            category = OpenCategory(config, name)
            for row in category.videos.values():
                videos.setdefault(
                    row.key, Video(row.video_id, row.key, row.path if isinstance(row.path, str) else None)
                )
                homes.setdefault(row.key, {"category": name, "locked": category.locked.get(row.video_id)})
    with _searching:
        hits = _search(config.encoder, config.precision)(phrase, HITS, videos.values())
    return [asdict(hit) | homes[hit.key] for hit in hits]


@cache
def _search(encoder: str, precision: str) -> Search:
    return Search(project_model(encoder), precision)
