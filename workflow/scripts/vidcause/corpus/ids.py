"""Video ids in URLs, file names and lists."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import digest
from vidcause.tables.sheets import read_rows

ID = r"[A-Za-z0-9_-]{11}"
YOUTUBE_HOST = r"([\w-]+\.)?(youtube\.com|youtube-nocookie\.com|youtu\.be)"
WORD = re.compile(r"[A-Za-z][a-z]*([_-][a-z]+)*")
DATA = re.compile(r"[#=]|https?:|[\w.,-]*\d[\w.,-]*$")  # a spreadsheet's error, an address, a number or a broken id
HEADING = re.compile(r"(youtube|video|yt)?[ _-]?(ids?|urls?|links?|list)|description|identifiers", re.IGNORECASE)


def as_url(text: str) -> str | None:
    """The text as a web address, if it is one. YouTube's may lack the scheme."""
    if re.match(r"https?://[^\s/?#\[\]]+([/?#]\S*)?$", text, re.IGNORECASE):
        return text
    return f"https://{text}" if re.match(rf"{YOUTUBE_HOST}/\S+$", text, re.IGNORECASE) else None


def is_youtube(url: str) -> bool:
    return bool(re.fullmatch(YOUTUBE_HOST, urlsplit(url).hostname or ""))


def youtube_id(text: str) -> str | None:
    """The id in a bare id, or in a watch, youtu.be, shorts, live or embed address."""
    if re.fullmatch(ID, text):
        return text
    url = as_url(text)
    if not url or not is_youtube(url):
        return None
    parts = urlsplit(url)
    prefix = "" if parts.hostname == "youtu.be" else "/(?:shorts|live|embed|v)"
    if match := re.fullmatch(rf"{prefix}/(?!videoseries)({ID})/?", parts.path):
        return match[1]
    return next((value for value in parse_qs(parts.query).get("v", []) if re.fullmatch(ID, value)), None)


def watch_url(video_id: str) -> str:
    return f"https://www.youtube.com/watch?v={video_id}"


def remote_video(text: str) -> Video | None:
    """The video that an id or address names. Its id is safe in a path, whatever the address holds."""
    if video_id := youtube_id(text):
        return Video(video_id, f"youtube-{video_id}", url=watch_url(video_id))
    url = as_url(text)
    return Video(digest(url), f"url-{digest(url)}", url=url) if url and not is_youtube(url) else None


def file_id(path: Path) -> tuple[str, str | None]:
    """A local video's id, and its address if the name is yt-dlp's `Title [id]`.

    Accents are composed, since macOS and some archives store them apart, and the same name must give the same id.
    """
    match = re.search(rf"\[({ID})\]$", path.stem)
    return (match[1], watch_url(match[1])) if match else (unicodedata.normalize("NFC", path.stem), None)


def read_id_list(path: Path) -> list[Video]:
    """The videos of a file with an id or address on each line, in any one column."""
    rows = [(line, cells) for line, cells in read_rows(path) if not re.match(r"#(?!NAME\?)", cells[0])]
    parsed = [{column: named for column, cell in enumerate(cells) if (named := _listed(cell))} for _, cells in rows]
    columns = sorted({column for found in parsed for column in found})
    if not columns:
        raise UserError(f"{path} holds no YouTube id or address.")

    def likeness(column: int) -> tuple[int, int]:
        """A word of eleven letters passes for an id, so the column with most that are no words wins."""
        ids = {video.video_id for found in parsed for video in found.get(column, [])}
        return sum(not WORD.fullmatch(name) for name in ids), len(ids)

    column = max(columns, key=likeness)
    videos: list[Video] = []
    for (line, cells), found in zip(rows, parsed, strict=True):
        unlike_words = {v.key for listed in found.values() for v in listed if not WORD.fullmatch(v.video_id)}
        if len(found.get(column, [])) > 1 or (len(rows) == 1 and len(unlike_words) > 1):
            raise UserError(f"{path}, line {line}: several videos. Write one video a line.")
        if column in found:
            videos += found[column]
        elif any(HEADING.fullmatch(cell) for cell in cells):
            videos = [] if all(WORD.fullmatch(video.video_id) for video in videos) else videos  # a title above it
        elif videos or any(DATA.match(cell) for cell in cells):  # words above the first id are a title
            raise UserError(f"{path}, line {line}: '{', '.join(cells)}' holds no video's id or address.")
    return videos


def _listed(cell: str) -> list[Video]:
    # Spreadsheets guard an id that starts with `-` by an apostrophe.
    words = cell.split(" #")[0].lstrip("'").split()
    names = [word for word in words if not HEADING.fullmatch(word) and not (len(words) > 1 and WORD.fullmatch(word))]
    return [video for name in names if (video := remote_video(name))]
