"""Make the next run try failed videos again: those that YouTube refused, and files that could not be decoded."""

from argparse import ArgumentParser, Namespace
from typing import Any

from vidcause.cli.tally import modified
from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import enter_workdir
from vidcause.corpus.video import count_reasons
from vidcause.errors import reason_kind
from vidcause.files import read_record, write_json
from vidcause.paths import RESULTS, STORE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "reasons", nargs="*", metavar="REASON", help="as `vidcause status` names them, such as closed (default: all)"
    )
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments.directory, arguments.configfile)
    reasons = []

    def chosen(record: dict[str, Any]) -> bool:
        named = not arguments.reasons or reason_kind(record.get("reason", "")) in arguments.reasons
        return record.get("status") == "failed" and named

    # A changed manifest reruns its job. They come first, so that an interruption misses none.
    for path in sorted(RESULTS.glob("**/shards/*.*.json"), key=modified):
        manifest = read_record(path)
        if any(map(chosen, manifest.get("videos", []))):
            videos = [video | {"status": "pending"} if chosen(video) else video for video in manifest["videos"]]
            write_json(path, manifest | {"videos": videos}, indent=None)
    for path in config.download.folder.glob("*/*.json"):
        if chosen(record := read_record(path)):
            # The reason stays, so that a run of videos that are still unavailable is not taken for a block.
            write_json(path, record | {"status": "pending"})
            reasons.append(record["reason"])
    for path in STORE.glob("failures/*/*.json"):
        if "reason" in (record := read_record(path)) and chosen(record | {"status": "failed"}):
            path.unlink()
            reasons.append(record["reason"])

    if reasons:
        print("The next run tries again:", count_reasons(reasons))
    else:
        print(f"No video has failed{' for that reason' if arguments.reasons else ''}.")
