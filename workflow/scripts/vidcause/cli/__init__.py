"""The `vidcause` command.

To add a subcommand, name it in COMMANDS and write a module of that name here, with `add_arguments(parser)` and
`main(arguments)`. Only the one that is called is imported, which keeps `vidcause --help` quick.
"""

import argparse
import sys
from importlib import import_module

from vidcause.errors import UserError, describe

COMMANDS = {
    "find": "rank the moments of many videos by a phrase or a picture",
    "init": "write a commented config and category sheet into a folder",
    "run": "run the workflow; takes Snakemake's targets and options",
    "status": "show how far each category is, and why videos were left out",
    "review": "confirm and correct answers in the browser, and see the others follow",
    "refresh": "list searches, channels and playlists again",
    "retry": "make the next run try failed videos again",
    "evaluate": "score any table of predictions against labels, and compare methods",
    "clean": "show what takes the space, and remove what can be made again",
    "locate": "find the initial state, the action and the end state in a few videos",
    "why": "list the actions that one video mentions, and their likely reasons",
}


def main(words: list[str] | None = None) -> None:
    words = sys.argv[1:] if words is None else words
    parser = argparse.ArgumentParser(prog="vidcause", description="Turn web videos into causal knowledge.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(words[:1] or ["--help"]).command
    if sys.platform == "win32":
        sys.exit("Error: vidcause runs on Linux and macOS. On Windows, install it inside WSL 2.")

    module = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(prog=f"vidcause {name}", description=module.__doc__, allow_abbrev=False)
    module.add_arguments(parser)
    arguments, others = parser.parse_known_args(words[1:])
    arguments.words, arguments.others = words, others
    if others and name != "run":  # which hands them to Snakemake
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        module.main(arguments)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
