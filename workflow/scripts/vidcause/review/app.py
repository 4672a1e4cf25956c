"""The editor's pages, and what their scripts ask for."""

from pathlib import Path
from typing import Annotated, Any, Literal

from flask import Blueprint, Flask, abort, current_app, render_template, request, send_file, send_from_directory
from pydantic import BaseModel, Field, FiniteFloat, ValidationError
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from vidcause import report
from vidcause.config import Config
from vidcause.corpus.ids import as_url
from vidcause.errors import BadVideo, UserError, describe, first_problem
from vidcause.media.video.timeline import count_seconds, read_timeline
from vidcause.planning.changeit import Study
from vidcause.report.parts import REPORT
from vidcause.review import playback, report_pages
from vidcause.review.access import guard
from vidcause.review.answers import inputs_digest, page_answers
from vidcause.review.category import OpenCategory, Refused, editing
from vidcause.review.examples import Conflict
from vidcause.review.search import find_moments

editor = Blueprint("editor", __name__, url_prefix="/review")
SentMarks = Annotated[
    list[tuple[Literal["initial", "action", "end"], FiniteFloat, FiniteFloat]], Field(max_length=5000)
]


class Edit(BaseModel):
    video: str
    before: SentMarks | None
    after: SentMarks | None


class FirstExample(BaseModel):
    name: str
    phrase: str = Field(max_length=1000)
    video: str
    marks: SentMarks = Field(min_length=1)


def create_app(config: Config, key: str) -> Flask:
    """For the project in the working directory."""
    app = Flask("vidcause.review", static_url_path="/review/static")
    app.config["PROJECT"] = config
    guard(app, key)
    app.register_blueprint(editor)
    app.register_blueprint(report_pages.pages)
    for kind in (HTTPException, UserError, BadVideo, OSError, ValidationError, Conflict):
        app.register_error_handler(kind, _problem)
    return app


def _problem(error: Exception) -> tuple[Any, int]:
    """A page keeps an edit that got 503 and sends it again, since a broken table or a full disk can be mended."""
    if isinstance(error, Conflict):
        return {"current": error.current}, 409
    if isinstance(error, HTTPException):
        message, status = error.description, error.code or 500
    elif isinstance(error, ValidationError):
        message, status = first_problem(error), 422
    else:
        message, status = describe(error), 422 if isinstance(error, Refused | BadVideo) else 503
    is_page = request.headers.get("Accept", "").startswith("text/html")
    return render_template("problem.html", message=message) if is_page else {"problem": message}, status


def _open(name: str) -> OpenCategory:
    return OpenCategory(current_app.config["PROJECT"], name)


def _page(template: str, **content: Any) -> str:
    config = current_app.config["PROJECT"]
    sheet = Study(config).sheet if config.is_demo or config.changeit.names_data else {}
    return render_template(template, sheet=sheet, has_report=REPORT.exists(), is_demo=config.is_demo, **content)


@editor.get("/")
def start_page() -> str:
    return _page("start.html")


@editor.get("/search.json")  # no category's name has a dot
def search() -> dict[str, Any]:
    return {"hits": find_moments(current_app.config["PROJECT"], request.args["phrase"])}


@editor.get("/report-static/<name>")
def report_static(name: str) -> Response:
    """The report's styles and helpers, which a project that has no report yet needs too."""
    return send_from_directory(Path(report.__file__).with_name("static"), name)


@editor.get("/<name>")
def category_page(name: str) -> str:
    return _page("category.html", category=_open(name).row)


@editor.get("/<name>/labels")
def labels(name: str) -> Response:
    """Pages ask every second, which is how they learn of other tabs' edits and of those by hand."""
    category = _open(name)
    examples, annotations = category.marks(category.row.examples), category.marks(category.row.annotations)
    videos = [
        {
            "id": video_id,
            "title": row.title if isinstance(row.title, str) and row.title else video_id,
            "seconds": count_seconds(row.duration_s),
            "url": as_url(row.url) if isinstance(row.url, str) else None,
            "given": examples.get(video_id),
            "truth": annotations.get(video_id),
            "locked": category.locked.get(video_id),
        }
        for video_id, row in category.videos.items()
    ]
    about = {"table": str(category.row.examples or ""), "readOnly": category.read_only}
    response = current_app.make_response(about | {"videos": videos, "inputs": inputs_digest(category)})
    response.add_etag()
    return response.make_conditional(request)


@editor.put("/<name>/labels")
def edit(name: str) -> dict[str, Any]:
    sent = Edit.model_validate_json(request.data).model_dump()
    with editing():
        return {"saved": _open(name).save(sent["video"], sent["before"], sent["after"])}


@editor.get("/<name>/answers")
def answers(name: str) -> dict[str, Any]:
    return page_answers(_open(name))


@editor.post("/<name>/categories")
def start_category(name: str) -> dict[str, str]:
    sent = FirstExample.model_validate_json(request.data).model_dump()
    with editing():
        _open(name).start_category(sent["name"], sent["phrase"], sent["video"], sent["marks"])
    return {"page": f"/review/{sent['name']}"}


def _video_file(name: str) -> Path:
    path = _open(name).video(request.args["video"]).path
    if not (isinstance(path, str) and Path(path).is_file()):
        abort(404, "This video is not on this computer: it was deleted, or came as features alone.")
    return Path(path)


@editor.get("/<name>/video")
def video(name: str) -> Response:
    return report_pages.send_video(_video_file(name))


@editor.get("/<name>/playback")
def playback_facts(name: str) -> dict[str, Any]:
    path = _video_file(name)
    return {"start": float(read_timeline(path).start_s), "needsCopy": not playback.browsers_play(path)}


@editor.get("/<name>/still/<int:second>")
def still(name: str, second: int) -> Response:
    return send_file(playback.still(_video_file(name), second), "image/jpeg")
