"""Rank the moments of many videos by how well they match a phrase or a picture. It needs no project."""

import json
import re
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.progress import exit_quickly, start_logging


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="PHRASE", help="what a single frame shows, or a picture's file")
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="videos and folders (default: all that the project has encoded)"
    )
    parser.add_argument("--top", type=int, default=12, metavar="N", help="how many moments (default: 12)")
    parser.add_argument("--encoder", metavar="MODEL", help="a hub name or folder (default: the config's)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    sheet = parser.add_mutually_exclusive_group()
    sheet.add_argument("--contact-sheet", type=Path, metavar="FILE", help="default: <phrase>.find.jpg")
    sheet.add_argument("--no-contact-sheet", action="store_true", help="write none")
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    from vidcause.api.contact_sheet import clock, save_contact_sheet, sheet_format
    from vidcause.api.finding import find

    start_logging()
    exit_quickly()
    name = "-".join(re.findall(r"\w+", arguments.query))[:50] or "moments"
    sheet = arguments.contact_sheet or Path(f"{name}.find.jpg")
    sheet_format(sheet)  # before the minutes that encoding takes
    options = {name: getattr(arguments, name) for name in ("top", "encoder", "directory", "configfile")}
    hits = find(arguments.query, arguments.paths, **options)

    # The answer first, so that a folder that cannot be written to does not cost it.
    if arguments.json:
        print(json.dumps(list(map(asdict, hits)), indent=1))
    else:
        print(f"{'':>3} {'score':>6} {'at':>8} {'from':>8} {'to':>8}  video")
        for rank, hit in enumerate(hits, 1):
            times = " ".join(f"{clock(second):>8}" for second in (hit.time_s, hit.start_s, hit.stop_s))
            file = Path(hit.path or "")
            shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
            print(f"{rank:>3} {hit.score:>6.3f} {times}  {shown if hit.path else hit.video_id}")
    if not arguments.no_contact_sheet:
        save_contact_sheet(hits, sheet)
        if not arguments.json:
            print(f"Contact sheet: {sheet}")
