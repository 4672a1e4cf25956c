"""Start a project: write a commented config and category sheet. Nothing is overwritten."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from vidcause.errors import UserError
from vidcause.files import atomic
from vidcause.paths import BUNDLE

CONFIG = """\
# Relative paths start at this folder. The lines that are commented out show other choices.

# encoder: google/siglip2-base-patch16-224  # a hub name or a folder

changeit:
  categories: categories.csv  # a row for each change of state
  max_videos: 50  # a category, for a first try; delete this line to take all
  methods: [guided]  # the baselines run too. Add paper, the paper's method, once you have hundreds of videos
  # max_duration_s: 900  # longer videos are dropped

# whyact:
#   vlogs: [my_vlogs/]  # sources, as in the sheet; captions lie beside local videos

# download:
#   folder: resources/downloads  # listings, videos and captions; no run deletes them
#   videos_per_hour: 240  # YouTube blocks guests at about 300
#   cookies: cookies.txt  # in Netscape format
#   allow_missing: true  # go on with the videos that have arrived when others are still pending
"""
SHEET = """\
# One row for each change of state. Join several values in a cell with |. Lines above the header are skipped.
# category: a name made of letters and digits and _ and -
# videos: a folder or a file of ids or URLs or a channel or playlist URL or search: some words
# initial and action and end: what a single frame shows before and during and after the change
# exemplars (optional): a folder with initial/ and end/ images. It can stand in for the descriptions
# examples (optional): a CSV with video_id and label and start_s and stop_s. It can stand in for the descriptions too
# annotations (optional): such a CSV or a folder of <id>.fps1.csv files to score against. These videos never train
# features (optional): a folder of your own <id>.npy to use in place of the encoder. It needs examples
category,videos,initial,action,end,exemplars,examples,annotations,features
apple,search: how to peel an apple,a whole apple with its skin on,hands peeling an apple,a peeled apple with no skin,,,,
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="made if it does not exist")


def main(arguments: Namespace) -> None:
    config, sheet = arguments.directory / "config.yaml", arguments.directory / "categories.csv"
    for path in (config, sheet):
        if path.exists() or path.is_symlink():
            raise UserError(f"{path} exists, so nothing was written. Move it, or name another folder.")
    for path, text in ((sheet, SHEET), (config, CONFIG)):
        with atomic(path) as partial:
            partial.write_text(text, encoding="utf-8")
    print(f"Wrote {config} and {sheet}. Every other setting is described in {BUNDLE / 'config/config.yaml'}.")
    print(f"Edit them, then: cd {shlex.quote(str(arguments.directory))} && vidcause run")
