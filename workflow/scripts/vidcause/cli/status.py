"""Show how far each category is, and why videos were left out. It works during a run and after a failed one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from vidcause.cli.tally import Inventory, Tally, modified, vlogs
from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config import Config
from vidcause.config.reading import enter_workdir
from vidcause.errors import UserError
from vidcause.files import read_record, walk
from vidcause.paths import MARKER, RESULTS
from vidcause.planning.changeit import MAIN, Study
from vidcause.plugins import folder_name
from vidcause.trace import stamp

STATES = ("pending", "dropped", "failed", "ready", "encoded")
VLOG_STATES = ("pending", "dropped", "failed", "waiting", "mined")


def add_arguments(parser: ArgumentParser) -> None:
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments.directory, arguments.configfile)
    is_demo = read_record(MARKER).get("demo")
    if is_demo is None or (is_demo and not config.is_demo):
        raise UserError(f"Nothing has been run in {Path.cwd()} with this config. Start with `vidcause run`.")
    if is_demo:
        print("These are the DEMO's results: its videos and labels are made by the workflow.\n")
    elif config.is_demo:
        print("No config was found, so the default settings are assumed. Name yours with --configfile.\n")

    names = [plan.parent.name for plan in sorted((RESULTS / MAIN).glob("*/plan.json"))]
    if config.changeit.names_data:
        names = Study(config).categories
    if names:
        show_categories(names, config)
    if (RESULTS / "whyact/plan.json").exists():
        tally = vlogs(RESULTS / "whyact/plan.json")
        print(*table(["", "listed", *VLOG_STATES], [["vlogs", *_counts(tally, VLOG_STATES)]]), "", sep="\n")
        show_reasons({"vlogs": tally})


def show_categories(names: list[str], config: Config) -> None:
    inventory, total = Inventory(config), Tally()
    tallies = {name: inventory.category(RESULTS / MAIN / name / "plan.json") for name in names}
    rows, results_bytes = [], 0
    for name, tally in tallies.items():
        folder = RESULTS / MAIN / name
        own = sum((stamp(file) or [0])[0] for file in walk(folder)) if folder.is_dir() else 0
        disk = own + sum(inventory.sizes[key] for key in tally.keys)
        rows.append([name, *_counts(tally, STATES), _trained(folder, config.changeit.methods[0]), size_text(disk)])
        results_bytes += own
        total.states += tally.states
        total.keys |= tally.keys
        total.to_download |= tally.to_download
    disk = results_bytes + sum(inventory.sizes[key] for key in total.keys)  # a video in two categories is there once
    rows.append(["total", *_counts(total, STATES), "", size_text(disk)])
    print(*table(["category", "listed", *STATES, "trained", "disk"], rows), "", sep="\n")
    show_reasons(tallies)
    if left := len(total.to_download):
        pace = config.download.videos_per_hour
        time = f"{left / pace:.1f} h" if left > pace else f"{left / pace * 60:.0f} min"
        print(f"{left:,} videos are left to download: {time} or more, at {pace:,.0f} an hour.\n")


def show_reasons(tallies: dict[str, Tally]) -> None:
    width = max(map(len, tallies))
    lines = [
        f"{name:<{width}}  {status:<7}  {', '.join(counts)}"
        for name, tally in tallies.items()
        for status in STATES
        if (counts := [f"{n:,} {reason}" for (kind, reason), n in tally.reasons.most_common() if kind == status])
    ]
    if lines:
        print(*lines, "", sep="\n")


def table(header: list[str], rows: list[list[str]]) -> Iterable[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for name, *cells in (header, *rows):
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])


def _counts(tally: Tally, states: Sequence[str]) -> list[str]:
    """Dashes for a corpus that has not been listed yet."""
    counts = [tally.states.total(), *(tally.states[state] for state in states)]
    return [f"{count:,}" if counts[0] else "-" for count in counts]


def _trained(folder: Path, method: str) -> str:
    """The videos that the default method has learned from."""
    file = folder / folder_name(method) / "training.json"
    if not (record := read_record(file)):
        return "-"
    outdated = any(modified(shard) > modified(file) for shard in folder.glob("shards/*.json"))
    return f"{record['training_videos']:,}{' (old)' if outdated else ''}"


def size_text(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
