"""The last lines of a run: what is done, what is not, and the command that comes next."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vidcause.cli.run.watch import Watch
from vidcause.cli.tally import Inventory
from vidcause.paths import RESULTS
from vidcause.planning.changeit import MAIN

REPORT = RESULTS / "report/index.html"
MOST_CAUSES, MOST_NAMES = 3, 8


def print_remarks(watch: Watch) -> None:
    """What the jobs that were asked for by name have to say, such as where an export is."""
    dag = watch.workflow.dag
    asked = [job for job in dag.targetjobs if job.rule.name != "all"]
    jobs = [maker for job in asked for maker in ([job] if job.is_script or job.is_shell else dag.dependencies[job])]
    for rule in dict.fromkeys(job.rule.name for job in jobs if "metrics.json" not in str(job.output)):
        for line in watch.remarks.get(rule, []):
            print(line)


def print_counts(watch: Watch) -> None:
    """The totals of `vidcause status`, for the categories of this run."""
    names = {job.wildcards_dict.get("category") for job in watch.workflow.dag.jobs}
    if plans := [plan for plan in (RESULTS / MAIN).glob("*/plan.json") if plan.parent.name in names]:
        inventory = Inventory(watch.workflow.globals["CONFIG"])
        states = sum((inventory.category(plan).states for plan in plans), Counter[str]())
        counts = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
        why = " `vidcause status` says why." * bool(states.keys() & {"pending", "dropped", "failed"})
        print(f"Videos listed: {states.total():,} ({counts}).{why}", flush=True)


def next_step(watch: Watch) -> str:
    if not any(REPORT.as_posix() in job.output for job in watch.workflow.dag.jobs):
        return "With no target, `vidcause run` makes all results and the report."
    own = "\nFor your own videos: vidcause init DIR" * watch.workflow.globals["CONFIG"].is_demo
    return f"Next, open {(watch.directory / REPORT).as_uri()} or correct answers with `vidcause review`.{own}"


def print_causes(watch: Watch, snakemake_log: Path) -> None:
    causes = list(dict.fromkeys([*(cause for _, cause in watch.failures.values()), *watch.errors]))
    for cause in causes[:MOST_CAUSES] or [f"Snakemake failed. See {snakemake_log}."]:
        print(f"\nError: {cause.removeprefix('Error: ')}", file=sys.stderr)
    if more := causes[MOST_CAUSES:]:
        print(f"\n{len(more)} more errors are in {RESULTS / 'logs'}.", file=sys.stderr)


def print_parts(watch: Watch) -> None:
    """A part of the study is a category, or WhyAct."""
    if watch.stages:
        print_counts(watch)
        dag = watch.workflow.dag
        lacking = set(_parts(dag.needrun_jobs()))
        for label, names in (("Done", set(_parts(dag.jobs)) - lacking), ("Not done", lacking)):
            if names:
                more = f" and {len(names) - MOST_NAMES} more" * (len(names) > MOST_NAMES)
                print(f"{label}: {', '.join(sorted(names)[:MOST_NAMES])}{more}.", file=sys.stderr)


def _parts(jobs: Iterable[Any]) -> Iterable[str]:
    for job in jobs:
        if category := job.wildcards_dict.get("category"):
            yield category
        elif any(Path(file).is_relative_to(RESULTS / "whyact") for file in job.output):
            yield "WhyAct"
