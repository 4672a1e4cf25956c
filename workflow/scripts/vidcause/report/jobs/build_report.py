"""Writes the site."""

from pathlib import Path

from vidcause import trace
from vidcause.files import read_record
from vidcause.paths import MARKER
from vidcause.progress import log
from vidcause.report import changeit, statements, timeline, whyact
from vidcause.report.parts import CLIPS, REASONS, STATEMENTS
from vidcause.report.site import Site


def main(
    parts: list[Path], waiting: list[Path], markers: tuple[str, ...], video_folder: Path | None, page: Path
) -> None:
    """`parts` are the results to show, and `waiting` those that the config names and no run has made yet."""
    for part in parts:
        trace.reads(part)
    site = Site(page.parent)
    site.templates.globals |= {
        "is_demo": read_record(MARKER).get("demo", False),
        "category_names": changeit.category_names(parts),
        "has_whyact": CLIPS in parts or REASONS in parts,
        "has_statements": STATEMENTS in parts,
    }
    what_changed = changeit.write_pages(site, parts)
    why = whyact.write_page(site, parts, markers, video_folder)
    stated = statements.write_page(site, parts)
    timeline.write_page(site, changeit.category_names(parts), parts)
    site.page(page.name, "index.html", changeit=what_changed, whyact=why, stated=stated, waiting=waiting)
    log.info("The report is at %s", page.resolve().as_uri())
