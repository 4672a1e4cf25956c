"""List the actions that one video mentions, with their times and likely reasons."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.progress import exit_quickly, start_logging

if TYPE_CHECKING:
    from vidcause.api.reasons import Explanation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", help="a file, with captions beside it if it has any, or an address")
    parser.add_argument("--actions", type=Path, metavar="FILE", help="a sheet of actions and their reasons")
    parser.add_argument("--need-marker", action="store_true", help="only actions near a word such as 'because'")
    parser.add_argument("--method", help="the WhyAct method that scores the reasons (default: the config's first)")
    parser.add_argument("--small", action="store_true", help="use the demo's models: quicker, and less accurate")
    parser.add_argument("--json", action="store_true", help="print JSON, with every candidate reason")
    add_workdir_arguments(parser)


def as_text(found: "Explanation") -> str:
    minutes, seconds = divmod(int(found.time_s), 60)
    # Captions come from strangers, and a terminal obeys control characters.
    sentence = "".join(filter(str.isprintable, found.sentence))
    reasons = [(reason.probability, reason.text) for reason in found.reasons if reason.predicted]
    lines = [f"      {chance:.2f}  {text}" for chance, text in reasons or [(found.no_reason, "no reason given")]]
    return "\n".join([f'{minutes:>2}:{seconds:02} {found.action}: "{sentence}"', *lines])


def main(arguments: Namespace) -> None:
    from vidcause.api.reasons import why

    start_logging()
    exit_quickly()
    names = ("actions", "need_marker", "method", "small", "directory", "configfile")
    found = why(arguments.video, **{name: getattr(arguments, name) for name in names})
    if arguments.json:
        print(json.dumps([explanation.to_dict() for explanation in found], indent=1))
    elif found:
        print("\n".join(map(as_text, found)))
    else:
        near = " near a causal marker" if arguments.need_marker else ""
        print(f"The video mentions no action of the sheet{near}. To look for other verbs, give --actions.")
