"""List searches, channels and playlists again. The next run studies the new lists; the old ones are kept."""

from argparse import ArgumentParser, Namespace

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import enter_workdir
from vidcause.corpus.listing import listing_path, save_listing
from vidcause.corpus.sources import listing_paths
from vidcause.errors import UserError
from vidcause.files import read_record
from vidcause.planning.changeit import Study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("categories", nargs="*", metavar="CATEGORY", help="default: every category, and the vlogs")
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments.directory, arguments.configfile)
    study, download = Study(config), config.download
    names = arguments.categories or (study.categories if config.changeit.names_data else [])
    sources = [source for name in names for source in study.category(name).videos]
    sources += [] if arguments.categories else config.whyact.vlogs
    listings = {listing_path(source, download): source for source in sources if listing_paths([source], download)}
    if not listings:
        raise UserError("The config names no search, channel or playlist. Folders and files are read on every run.")
    for path, source in listings.items():
        before = {entry["url"] for entry in read_record(path).get("entries", [])}
        save_listing(source, download)
        record = read_record(path)
        after = {entry["url"] for entry in record["entries"]}
        print(f"{source}: {len(after)} videos, {len(after - before)} new, {len(before - after)} no longer listed")
        if cause := record["broke_off"]:
            print(f"  YouTube does not serve the rest of this list ({cause}).")
