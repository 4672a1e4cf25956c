"""Writes the site."""

from pathlib import Path

from vidcause import job
from vidcause.files import read_record
from vidcause.planning.project import MARKER
from vidcause.progress import log
from vidcause.report import changeit, whyact
from vidcause.report.parts import CLIPS, REASONS
from vidcause.report.site import Site


def main(
    parts: list[Path], waiting: list[Path], markers: tuple[str, ...], out: Path, video_folder: Path | None = None
) -> None:
    """`parts` are the results to show, and `waiting` those that the config names and no run has made yet."""
    site = Site(out.parent)
    site.templates.globals |= {
        "is_demo": read_record(MARKER).get("demo", False),
        "category_names": changeit.category_names(parts),
        "has_whyact": CLIPS in parts or REASONS in parts,
    }
    what_changed = changeit.write_pages(site, parts)
    why = whyact.write_page(site, parts, markers, video_folder)
    site.page(out.name, "index.html", changeit=what_changed, whyact=why, waiting=waiting)
    site.prune()
    log.info("The report is at %s", out.resolve().as_uri())


if __name__ == "__main__":
    job.run(main)
