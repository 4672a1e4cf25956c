"""Serves the report's files, with a way to the editor and with addresses for the videos that they link to."""

import json
import os
import re
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from flask import Blueprint, abort, redirect, request, send_file, send_from_directory
from werkzeug import Response
from werkzeug.security import safe_join

from vidcause.corpus.sources import VIDEO_SUFFIXES
from vidcause.files import digest
from vidcause.report.parts import REPORT
from vidcause.review.playback import browsers_play, playable_copy

pages = Blueprint("report", __name__)
LINK = re.compile(r'(?<=[{,]"file":)"[^"]*"')  # as `Site.source` writes it. In users' text, a quote is escaped
SOUND_SUFFIXES = {".m4a", ".mp3", ".ogg", ".opus"}  # of a vlog, only the sound may have been downloaded
_linked: dict[str, Path] = {}  # only a video that a page has linked to can be asked for


def send_video(path: Path) -> Response:
    if not path.is_file():
        abort(404, "This video is not on this computer.")
    is_fine = "copy" not in request.args and browsers_play(path)
    return send_file((path if is_fine else playable_copy(path)).absolute())


@pages.get("/linked/<name>")
def linked_video(name: str) -> Response:
    return send_video(_linked.get(name) or abort(404))


@pages.get("/")
def front_page() -> Response:
    return redirect("/review/")


@pages.get("/<path:name>")
def report_file(name: str) -> Response | str:
    folder = REPORT.parent.absolute()
    if not name.endswith(".html"):
        return send_from_directory(folder, name)
    if not ((file := safe_join(str(folder), name)) and Path(file).is_file()):
        abort(404, "The report has no such page. `vidcause run` makes the report.")
    category = re.fullmatch(r"changeit-(.+)\.html", name)
    link = f'<a href="/review/{quote(category[1]) if category else ""}">Review</a>'
    return LINK.sub(_served, Path(file).read_text(encoding="utf-8")).replace("</nav>", f"{link}</nav>", 1)


def _served(link: re.Match[str]) -> str:
    written = os.fsdecode(unquote_to_bytes(json.loads(link[0]).removeprefix("file://")))
    path = Path(os.path.normpath(REPORT.parent / written))
    if path.suffix.lower() not in VIDEO_SUFFIXES | SOUND_SUFFIXES:
        return link[0]
    _linked[name := digest(str(path))] = path
    return f'"/linked/{name}"'
