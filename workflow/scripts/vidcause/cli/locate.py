"""Find the initial state, the action and the end state in each video: by a trained model, or from three phrases."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.errors import UserError
from vidcause.paths import expand_home
from vidcause.progress import exit_quickly, start_logging

if TYPE_CHECKING:
    from vidcause.api.changes import Change, LocatedOccurrence


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("videos", nargs="+", metavar="VIDEO", help="files, folders or addresses")
    trained = parser.add_argument_group("with a trained model")
    trained.add_argument("--category", metavar="NAME", help="one that `vidcause run` has trained")
    trained.add_argument("--method", metavar="NAME", help="of that category (default: the run's default method)")
    trained.add_argument("--weights", type=Path, metavar="FILE", help="a weights.safetensors, in place of a category")
    phrases = parser.add_argument_group("with no training", "Say what a single frame shows. Each may be repeated.")
    for state, example in (("initial", "an empty glass"), ("action", "pouring water"), ("end", "a full glass")):
        phrases.add_argument(f"--{state}", action="append", metavar="PHRASE", help=f"such as '{example}'")
    parser.add_argument("--encoder", metavar="MODEL", help="a hub name or folder (default: the config's)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    picture = parser.add_mutually_exclusive_group()
    picture.add_argument("--picture", type=Path, metavar="FILE", help="default: <video id>.locate.jpg")
    picture.add_argument("--no-picture", action="store_true", help="write no picture")
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    from vidcause.api.changes import locate, locate_each
    from vidcause.api.picture import picture_format

    start_logging()
    exit_quickly()
    videos = arguments.videos
    is_one = len(videos) == 1 and not expand_home(videos[0]).is_dir()
    if arguments.picture and not is_one:
        raise UserError("--picture names the picture of one video. Without it, each gets <video id>.locate.jpg.")
    if arguments.picture:
        picture_format(arguments.picture)  # before the minutes that a long video takes
    names = ("category", "initial", "action", "end", "weights", "method", "encoder", "directory", "configfile")
    options = {name: getattr(arguments, name) for name in names}
    records = []
    seen: Counter[str] = Counter()
    try:
        for video, change in [(videos[0], locate(videos[0], **options))] if is_one else locate_each(videos, **options):
            seen[change.video_id] += 1  # two folders may hold the same name
            name = change.video_id + (f".{seen[change.video_id]}" if seen[change.video_id] > 1 else "")
            picture = None if arguments.no_picture else arguments.picture or Path(f"{name}.locate.jpg")
            records.append(change.to_dict() | {"video": video, "picture": picture and str(picture)})
            if not arguments.json:
                print("\n" * (len(records) > 1), end="")
                _describe(change)
            if picture:
                change.save_picture(picture)
                if not arguments.json:
                    print(f"Picture       {picture}", flush=True)
    finally:  # a folder that cannot be written to, or a Ctrl-C, does not cost the answers so far
        if arguments.json and records:
            print(json.dumps(records[0] if is_one else records, indent=1))


def _describe(change: "Change") -> None:
    from vidcause.changeit.sheet import STATE_NAMES

    how = f"by the trained method {change.method}" if change.trained else "from the phrases alone"
    print(f"{change.video_id} ({change.duration_s:.0f} s), {how}")
    if not change.found:
        print("Not found. The closest seconds are:")
    answers: list[Change | LocatedOccurrence] = [*change.occurrences] or [change]
    for number, answer in enumerate(answers, 1):
        if len(answers) > 1:
            print(f"Occurrence {number} of {len(answers)}")
        for state, name in STATE_NAMES.items():
            at = getattr(answer, state)
            when = f"at {at.time_s:>3} s, from {at.start_s:>3} to {at.stop_s:>3} s" if at else "not shown"
            print(f"{name:<13} {when}")
        print(f"Confidence    {answer.confidence:.2f}")
