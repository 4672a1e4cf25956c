"""Run the workflow. Targets and all other options go to Snakemake; name targets before --configfile."""

import io
import logging
import os
import shlex
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr
from pathlib import Path
from typing import Any

from vidcause.cli.run import ending
from vidcause.cli.run.disk import disk_trouble
from vidcause.cli.run.display import displayed, duration, output_to
from vidcause.cli.run.watch import Watch
from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import config_files, or_bundled, read_config_file
from vidcause.errors import UserError
from vidcause.files import atomic, digest, read_text
from vidcause.launcher import FORKS, warm_up
from vidcause.paths import BUNDLE
from vidcause.planning.project import print_scores
from vidcause.store.runs import take_over

LOG = Path(".snakemake/run.log")
# With one of these options Snakemake runs no job, or needs the terminal, so it is left to speak for itself.
DIRECT = """dryrun touch lint list_rules list_target_rules print_compilation containerize generate_unit_tests dag
rulegraph filegraph d3dag unlock cleanup_metadata cleanup_shadow conda_cleanup_envs conda_create_envs_only
list_conda_envs container_cleanup_images list_changes list_input_changes list_params_changes list_untracked summary
detailed_summary archive delete_all_output delete_temp_output report reporter debug debug_dag logger"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [options]"
    add_workdir_arguments(parser)
    parser.add_argument("--cores", "-c", metavar="N", help="default: all, unless a profile or --jobs is given")
    parser.add_argument("--jobs", "-j", metavar="N", help="the most cluster jobs at a time")
    parser.add_argument("--profile", type=Path, action="append", default=[], help="profiles/slurm, or one of your own")
    parser.add_argument("--verbose", action="store_true", help=f"show Snakemake's log, which otherwise goes to {LOG}")


def main(arguments: Namespace) -> None:
    if trouble := disk_trouble(arguments.directory):
        raise UserError(trouble)
    if FORKS:
        with output_to(Path(os.devnull)):  # or an early Ctrl-C would show that process's traceback
            warm_up()
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    words, said = snakemake_arguments(arguments), io.StringIO()
    try:
        with redirect_stderr(said):  # it names the profiles at every run
            parser, options = parse_args(words)
    except SystemExit:
        sys.stderr.write(said.getvalue())
        raise
    except Exception as error:
        print_exception(error)
        sys.exit(1)

    def snakemake() -> bool:
        try:
            return bool(args_to_api(options, parser))
        except Exception as error:
            print_exception(error)
            return False

    if any(getattr(options, name, None) for name in DIRECT.split()):
        sys.exit(0 if snakemake() else 1)
    if not options.nolock:
        take_over(arguments.directory)
    _run(snakemake, arguments)


def snakemake_arguments(arguments: Namespace) -> list[str]:
    unlimited = not (arguments.jobs or arguments.profile or os.environ.get("SNAKEMAKE_PROFILE"))
    named = config_files(arguments.directory, arguments.configfile)
    # Reading the files here gives a bad one a message in place of Snakemake's traceback.
    files = [str(_snapshot(file, arguments.directory)) for file in named if read_config_file(file)]
    options = [
        ("--cores", arguments.cores or ("all" if unlimited else None)),
        ("--jobs", arguments.jobs),
        *(("--profile", or_bundled(profile)) for profile in arguments.profile),
        ("--directory", arguments.directory),
        ("--snakefile", BUNDLE / "Snakefile"),
    ]
    ours = [f"{name}={value}" for name, value in options if value]
    return [*(["--configfile", *files] if files else []), *ours, *arguments.others]


def _run(snakemake: Callable[[], bool], arguments: Namespace) -> None:
    directory, started, verbose = arguments.directory.resolve(), time.time(), arguments.verbose
    watch, interrupted, succeeded = Watch(directory), _note_interrupts(), False
    logging.getLogger("snakemake.logging").addFilter(watch.see)
    logging.raiseExceptions = False  # or a full disk gives a traceback for each line of the log
    try:
        with nullcontext() if verbose else displayed(watch, directory / LOG):
            succeeded = snakemake()
    except KeyboardInterrupt:
        pass
    os.chdir(directory)
    if succeeded:
        if not verbose:  # or the workflow has said all this itself
            ending.print_remarks(watch)
            print_scores(started if watch.stages else 0)
        ending.print_counts(watch)
        took = f"Done in {duration(time.time() - started)}." if watch.stages else "Nothing to be done."
        print(took, ending.next_step(watch))
        return
    if trouble := watch.full_disk or disk_trouble(Path()):
        raise UserError(f"{trouble} Nothing is lost: make room, and run the same command.")
    if not (interrupted or verbose):
        ending.print_causes(watch, directory / LOG)
    ending.print_parts(watch)
    when = "Stopped. To go on" if interrupted else "Once the cause is mended"
    print(f"{when}, run: {shlex.join(['vidcause', *arguments.words])}", file=sys.stderr)
    sys.exit(130 if interrupted else 1)


def _note_interrupts() -> list[int]:
    """Snakemake handles Ctrl-C itself, and then reports it like any failure."""
    noted = []

    def note(number: int, frame: Any) -> None:
        noted.append(number)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, note)
    return noted


def _snapshot(config: Path, directory: Path) -> Path:
    """A copy in UTF-8, which alone Snakemake reads. Cluster jobs read it again, so later edits must not reach it."""
    text = read_text(config)
    copy = directory.absolute() / ".snakemake" / "configs" / f"{digest(text)}.yaml"
    with atomic(copy) as partial:
        partial.write_text(text, encoding="utf-8")
    return copy
