"""The report's folder: its pages, the files that they show, and their links to videos."""

import math
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from vidcause import trace
from vidcause.corpus.ids import as_url, youtube_id
from vidcause.files import atomic, digest
from vidcause.trace import stamp


class Site:
    """Every page lies at the top of the folder, so one address suits them all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._physical = folder.resolve()
        self.templates = Environment(
            loader=PackageLoader("vidcause.report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters |= {"figure": figure, "thousands": "{:,}".format, "percent": "{:.2%}".format}
        self.templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        for file in sorted(Path(__file__).with_name("static").iterdir()):
            self.copy(file, "static")

    def page(self, name: str, template: str, **content: Any) -> None:
        text = self.templates.get_template(template).render(page=name, **content)
        with atomic(trace.makes(self.folder / name)) as partial:
            partial.write_text(text, encoding="utf-8", errors="replace")

    def copy(self, file: str | Path | None, subfolder: str = "frames") -> str | None:
        """The address of a copy, so that the folder can be sent on. None if there is no such file."""
        if not file or not (original := stamp(file)):
            return None
        target = trace.makes(self.folder / subfolder / Path(file).name)
        if stamp(target) != original:
            with atomic(target) as partial:
                shutil.copy2(file, partial)
        return f"{subfolder}/{quote(target.name)}"

    def source(self, path: Any, url: Any) -> dict[str, Any]:
        """Where a video can be watched. It is linked and never copied. Empty cells of a table are NaN."""
        file = None
        if isinstance(path, str) and (found := stamp(path)):
            link = os.path.relpath(path, self.folder)
            # If results/ is a symbolic link, where ".." leads depends on the way by which the page was opened.
            is_certain = stamp(os.path.normpath(self._physical / link)) == found
            file = quote(os.fsencode(link)) if is_certain else Path(path).resolve().as_uri()
        web = as_url(url) if isinstance(url, str) else None
        name = Path(path).name if isinstance(path, str) else None
        return {"file": file, "name": name, "url": web, "youtube": bool(web and youtube_id(web))}


def video_page(row: Mapping[str, Any]) -> str:
    """The id of a video's own page. Two folders may hold different videos of one id, so its address or file decides."""
    if isinstance(row["url"], str):
        return digest(row["url"])
    return digest(os.path.relpath(row["path"]) if isinstance(row["path"], str) else row["video_id"])


def number(value: Any) -> float | None:
    """For a page's JSON, which has no NaN."""
    return None if value is None or math.isnan(value) else float(f"{value:.4g}")


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
