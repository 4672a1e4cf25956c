"""Make the next run try failed videos again: those that YouTube refused, and files that could not be decoded."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from vidcause.cli.tally import modified, reason_kind
from vidcause.cli.workdir import add_workdir_arguments, enter_workdir
from vidcause.files import read_record, write_json
from vidcause.paths import RESULTS
from vidcause.store import STORE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "reasons", nargs="*", metavar="REASON", help="as `vidcause status` names them, such as closed (default: all)"
    )
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments)
    counts: Counter[str] = Counter()

    def chosen(record: dict[str, Any]) -> bool:
        named = not arguments.reasons or reason_kind(record.get("reason", "")) in arguments.reasons
        return record.get("status") == "failed" and named

    # The manifests first: if this is interrupted, a job reruns for nothing, and none is missed.
    for path in sorted(RESULTS.glob("**/shards/*.*.json"), key=modified):
        manifest = read_record(path)
        if any(map(chosen, manifest.get("videos", []))):
            videos = [video | {"status": "pending"} if chosen(video) else video for video in manifest["videos"]]
            write_json(path, manifest | {"videos": videos, "unfinished": True}, indent=None)
    for path in config.download.folder.glob("*/*.json"):
        if chosen(record := read_record(path)):
            # The reason stays, so that a run of videos that are still unavailable is not taken for a block.
            write_json(path, record | {"status": "pending"})
            counts[reason_kind(record["reason"])] += 1
    for path in STORE.glob("failures/*/*.json"):
        if "reason" in (record := read_record(path)) and chosen(record | {"status": "failed"}):
            path.unlink()
            counts[reason_kind(record["reason"])] += 1

    if counts:
        print("The next run tries again:", ", ".join(f"{count} {reason}" for reason, count in counts.most_common()))
    else:
        print(f"No video has failed{' for that reason' if arguments.reasons else ''}.")
