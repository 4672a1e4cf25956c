"""Makes Snakemake obey the receipts. All that reaches past its documented interface is here."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.iocontainers import Snakemake
from snakemake.jobs import Job
from snakemake.logging import logger
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.script import PythonScript
from snakemake.workflow import Workflow

from vidcause.store.receipts import Audit, Order
from vidcause.trace import stamp

_update_needrun, _prepare_dag = DAG.update_needrun, Workflow._prepare_dag
_update_checkpoints, _error_jobs = DAG.update_checkpoint_dependencies, JobScheduler._error_jobs


def obey_receipts() -> None:
    """Force each job that is out of date, whenever Snakemake works out what to run. A dry run then shows the same."""
    audited: set[object] = set()

    async def update_needrun(dag: Any, *arguments: Any, **options: Any) -> None:
        audit = Audit()
        for job in filter(partial(_is_open, dag), dag.jobs):
            inputs, outputs = list(map(str, job.input)), list(map(str, job.output))
            # Once is enough, unless a checkpoint has since rewritten the job's shard.
            seen = (outputs[0], str([*map(stamp, inputs)] if "shard" in job.wildcards_dict else inputs))
            if seen in audited:
                continue
            audited.add(seen)
            if outdated := audit.outdated(Order(job.rule.name, inputs, outputs, dict(job.params.items()))):
                if Path(outputs[0]).exists():
                    logger.info(f"{outputs[0]} is out of date: {outdated.cause}.")
                for forced in (job, *(_same_shard_before(dag, job) if outdated.lacks_stored else ())):
                    dag.forcefiles.update(forced.output)
        await _update_needrun(dag, *arguments, **options)

    async def no_time(job: Any) -> None:
        """Snakemake would also rerun a job whose input is newer, which in a copied folder says nothing."""

    DAG.update_needrun, Job.output_mintime = update_needrun, property(no_time)


def batch_checkpoints() -> None:
    """Snakemake goes over every job after each checkpoint, so a listing would cost more with every other category.

    Here it does so once, when no other checkpoint is ready or running.
    """
    finished: list[Any] = []

    async def update_checkpoint_dependencies(dag: Any, jobs: Any = None) -> bool:
        checkpoints = [job for job in jobs or () if job.is_checkpoint]
        finished.extend(checkpoints)
        # True keeps the jobs behind these checkpoints waiting.
        return bool(checkpoints or await _update_checkpoints(dag, jobs))

    def error_jobs(scheduler: Any) -> None:
        """The scheduler calls this each time that it has taken in the jobs that ended, well or not."""
        _error_jobs(scheduler)
        dag = scheduler.workflow.dag
        if finished and not any(job.is_checkpoint for job in (*dag.ready_jobs, *scheduler.running)):
            scheduler.workflow.async_run(_update_checkpoints(dag, finished))
            finished.clear()
            dag._ready_jobs -= scheduler.failed  # or they would be started again

    DAG.update_checkpoint_dependencies, JobScheduler._error_jobs = update_checkpoint_dependencies, error_jobs


def alias_targets(aliases: Mapping[str, str]) -> None:
    """Let each key on the command line stand for its value."""

    def prepare_dag(workflow: Any, *arguments: Any, **options: Any) -> None:
        asked = workflow.dag_settings.targets
        workflow.dag_settings.targets = frozenset(aliases.get(os.path.relpath(name), name) for name in asked)
        _prepare_dag(workflow, *arguments, **options)

    Workflow._prepare_dag = prepare_dag


def launch_scripts(launch: Callable[[Snakemake], None]) -> None:
    """Hand each job to this function, in place of starting an interpreter for its script."""

    def evaluate(script: Any, edit: bool = False) -> None:
        values = (script.input, script.output, script.params, script.wildcards, script.threads, script.resources)
        launch(Snakemake(*values, script.log, {}, script.rulename, None))

    PythonScript.evaluate = evaluate


def end_promptly() -> None:
    """The scheduler sets timers to look at its jobs again, and each run would wait a second for the last of them."""

    def look_again(scheduler: Any, delay: float) -> None:
        timer = threading.Timer(delay, scheduler._open_jobs.release)
        timer.daemon = True
        timer.start()

    JobScheduler._schedule_reevalutation = look_again  # spelt as Snakemake does


def quote_interpreter() -> None:
    """Snakemake starts a script with an unquoted interpreter, which fails in a folder with a space in its name."""

    def execute_script(script: Any, file: str, edit: bool = False) -> None:
        script._execute_cmd("{python:q} {file:q}", python=sys.executable, file=file)

    PythonScript.execute_script = execute_script


def _is_open(dag: Any, job: Any) -> bool:
    """Whether it is yet to be decided if the job runs. Until its checkpoint has run, it does not know its inputs."""
    waits = any(file.flags.get("checkpoint_target") for file in job.input)
    return bool(job.is_script and job.output and not (waits or dag.finished(job) or dag.needrun(job)))


def _same_shard_before(dag: Any, job: Any) -> Iterator[Any]:
    """The shard's earlier jobs download only what the store lacks, so they have to look again."""
    for earlier in dag.dependencies[job]:
        if "shard" in earlier.wildcards_dict and "shard" in job.wildcards_dict:
            yield earlier
            yield from _same_shard_before(dag, earlier)
