"""Show what takes the space, and remove what can be made again. Downloads stay, and so does all of a gone video."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from vidcause.cli.status import size_text, table
from vidcause.cli.tally import features_folder
from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import enter_workdir
from vidcause.errors import UserError
from vidcause.paths import MARKER
from vidcause.store.space import survey


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also what is in use, which the next run computes again")
    parser.add_argument("--yes", "-y", action="store_true", help="remove without asking")
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments.directory, arguments.configfile)
    if not MARKER.exists():
        raise UserError(f"Nothing has been run in {Path.cwd()}.")
    encoders = filter(None, [config.encoder, config.changeit.video_encoder])
    wanted = {folder for name in encoders if (folder := features_folder(name, config.precision))}
    places = survey(config.download.folder, wanted)
    rows = [
        [name, *(size_text(sum(files.values())) for files in (usage.unused, usage.in_use, usage.kept))]
        for name, usage in places.items()
    ]
    print(*table(["", "unused", "can be made again", "stays"], rows), "", sep="\n")

    chosen = {
        file: size
        for usage in places.values()
        for file, size in (usage.unused | usage.in_use if arguments.all else usage.unused).items()
    }
    what = f"{len(chosen):,} files ({size_text(sum(chosen.values()))})"
    if not chosen:
        print("Nothing to remove." if arguments.all else "Nothing is unused. --all removes what can be made again.")
    elif any(Path(".snakemake/locks").glob("*.lock")):
        raise UserError("A run is under way here, or was killed. Let `vidcause run` finish first.")
    elif arguments.yes or (sys.stdin.isatty() and input(f"Remove {what}? [y/N] ").strip().lower() in ("y", "yes")):
        for file in chosen:
            file.unlink(missing_ok=True)
        print(f"Removed {what}.")
    else:
        print(f"Nothing was removed. --yes removes {what}.")
