"""Quote why the speaker of one video does things, and score the listed reasons."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.progress import exit_quickly, start_logging

if TYPE_CHECKING:
    from vidcause.api.reasons import Explanation

NONE_FITS = "none of the listed reasons"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", help="a file, with captions beside it if it has any, or an address")
    parser.add_argument("--actions", type=Path, metavar="FILE", help="a sheet of actions and their reasons")
    parser.add_argument("--need-marker", action="store_true", help="only actions near a word such as 'because'")
    parser.add_argument("--quotes-only", action="store_true", help="score no listed reasons: much quicker")
    parser.add_argument("--method", help="the WhyAct method that scores the reasons (default: the config's first)")
    parser.add_argument("--small", action="store_true", help="use the demo's models: quicker, and less accurate")
    parser.add_argument("--json", action="store_true", help="print JSON, with every candidate reason")
    add_workdir_arguments(parser)


def as_text(found: list["Explanation"]) -> str:
    quotes = [
        f'{_clock(said.time_s)} "{said.action}" <- "{said.reason}" ({said.confidence:.2f})'
        for one in found
        for said in one.quotes
    ]
    listed = [line for one in found if one.reasons or not one.quotes for line in _listed(one)]
    lines = ["In the speaker's words:", *quotes] if quotes else ["The speaker was not heard to give a reason."]
    lines += ["", "Listed reasons:", *listed] if listed else []
    # Captions come from strangers, and a terminal obeys control characters.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _listed(found: "Explanation") -> list[str]:
    reasons = [(reason.probability, reason.text) for reason in found.reasons if reason.predicted]
    lines = [f"      {chance:.2f}  {text}" for chance, text in reasons or [(found.no_reason, NONE_FITS)]]
    return [f'{_clock(found.time_s)} {found.action}: "{found.sentence}"', *(lines if found.reasons else [])]


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes:>2}:{seconds:02}"


def main(arguments: Namespace) -> None:
    from vidcause.api.reasons import why

    start_logging()
    exit_quickly()
    names = ("actions", "need_marker", "quotes_only", "method", "small", "directory", "configfile")
    found = why(arguments.video, **{name: getattr(arguments, name) for name in names})
    if arguments.json:
        print(json.dumps([explanation.to_dict() for explanation in found], indent=1))
        return
    print(as_text(found))
    if not found and not arguments.quotes_only:
        near = " near a causal marker" if arguments.need_marker else ""
        print(f"The video mentions no action of the sheet{near}. To look for other verbs, give --actions.")
