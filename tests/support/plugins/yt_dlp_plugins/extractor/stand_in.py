"""Replaces yt-dlp's YouTube extractors by ones that ask the loopback server of support/youtube.py.

Only the reading of YouTube's pages is replaced. Format choice, downloads, retries and errors are yt-dlp's own.
"""

import os

from yt_dlp.extractor import import_extractors
from yt_dlp.extractor.common import InfoExtractor, SearchInfoExtractor
from yt_dlp.globals import extractors

# No test needs another site, and sorting 1,700 extractors would be most of the cost of each request.
import_extractors()
extractors.value = {"GenericIE": extractors.value["GenericIE"]}


def _server():
    return os.environ["YOUTUBE_STAND_IN"]


def _entries(extractor, name):
    page = extractor._download_json(f"{_server()}/list", name, query={"name": name})
    for entry in page["entries"]:
        url = f"https://www.youtube.com/watch?v={entry['id']}"
        yield extractor.url_result(url, "Youtube", **entry)


class YoutubeIE(InfoExtractor):
    IE_NAME = "youtube"
    _VALID_URL = r"https://www\.youtube\.com/watch\?v=(?P<id>[\w-]{11})"
    _RETURN_TYPE = "video"

    def _real_extract(self, url):
        video_id = self._match_id(url)
        page = self._download_json(f"{_server()}/watch/{video_id}", video_id)
        if warning := page.pop("warning", None):
            self.report_warning(warning)
        if reason := page.get("unplayable"):
            self.raise_no_formats(reason, expected=True)
        return page


class YoutubeSearchIE(SearchInfoExtractor):
    IE_NAME = "youtube:search"
    _SEARCH_KEY = "ytsearch"

    def _search_results(self, query):
        return _entries(self, f"search: {query}")


class YoutubeTabIE(InfoExtractor):
    IE_NAME = "youtube:tab"
    _VALID_URL = r"https?://(?:[\w-]+\.)?(?:youtube(?:-nocookie)?\.com|youtu\.be)/(?!watch\?v=)(?P<id>.*)"

    def _real_extract(self, url):
        name = self._match_id(url)
        return self.playlist_result(_entries(self, name), name)
