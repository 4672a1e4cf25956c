"""Follows a run: Snakemake's log events say which jobs start and end, and a job's own log how far it is."""

import logging
import sys
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from vidcause.cli.run.disk import FULL, disk_trouble
from vidcause.progress import ERROR, PROGRESS, WARNING, failure_in

# What Snakemake says at every run, or at every failure whatever its cause.
ROUTINE = (
    "is extended by additional config",
    "Exiting because a job execution failed",
    "At least one job did not complete",
    "CalledProcessError",
)


@dataclass
class Job:
    rule: str
    category: str | None
    log: Path | None
    read: int = 0  # bytes of the log
    fraction: float = 0
    remarks: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.rule + (f" of {self.category}" if self.category else "")


@dataclass
class Stage:
    """The jobs of one rule."""

    finished: int = 0
    open: int = 0  # waiting, running or failed
    failed: int = 0
    busy_s: float = 0  # with a job running


class Bar(NamedTuple):
    name: str
    share: float  # that is done
    is_running: bool
    left_s: float | None


class Watch:
    """Snakemake's threads call `see`, and the display's thread calls `look`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.running: dict[int, Job] = {}
        self.stages: dict[str, Stage] = defaultdict(Stage)
        self.failures: dict[int, tuple[Job, str]] = {}  # with the cause
        self.errors: list[str] = []  # Snakemake's own
        self.remarks: dict[str, list[str]] = {}  # the plain lines in the log of each rule's last job
        self.news: list[str] = []  # warnings and failures, each once
        self.full_disk: str | None = None  # the message
        self.workflow: Any = None
        self._counted = (0, 0)  # the `_plan` when the jobs were last counted
        self._lock, self._looked, self._told = threading.RLock(), time.monotonic(), set[str]()

    def see(self, record: logging.LogRecord) -> bool:
        """A filter for Snakemake's logger that drops nothing. Unlike a handler, it outlasts the logger's set-up."""
        facts = vars(record)
        with self._lock:
            match str(facts.get("event")):
                case "workflow_started":
                    self.workflow = sys.modules["snakemake.workflow"].workflow
                case "run_info":
                    self._count()
                case "job_info":
                    self._start(facts)
                case "job_finished" if job := self.running.pop(facts["job_id"], None):
                    self._read(job)
                    self.remarks[job.rule] = job.remarks
                    self.stages[job.rule].finished += 1
                    self.stages[job.rule].open -= 1
                case "job_error" if job := self.running.pop(facts["jobid"], None):
                    self._fail(facts["jobid"], job, facts["rule_msg"])
                case _ if isinstance(ending := sys.exception(), SystemExit) and isinstance(ending.code, str):
                    self.errors.append(ending.code)  # bad input found in mid-run, which Snakemake takes for Ctrl-C
                case _ if record.levelno >= logging.WARNING and not any(text in str(record.msg) for text in ROUTINE):
                    if record.levelno == logging.WARNING:
                        self.tell(WARNING + record.getMessage().strip())
                    else:
                        self.errors.append(record.getMessage().strip())
        return True

    def tell(self, line: str) -> None:
        with self._lock:
            if line not in self._told:
                self._told.add(line)
                self.news.append(line)

    def look(self) -> tuple[list[Bar], list[str]]:
        """The stages that are under way, and the news."""
        with self._lock:
            now, fractions = time.monotonic(), defaultdict[str, float](float)
            for job in self.running.values():
                self._read(job)
                fractions[job.rule] += job.fraction
            rows = []
            for rule, stage in self.stages.items():
                stage.busy_s += (now - self._looked) * (rule in fractions)
                done, total = stage.finished + fractions.get(rule, 0), stage.finished + stage.open - stage.failed
                if rule in fractions or 0 < done < total:
                    share = min(1, done / max(total, 1))
                    left_s = stage.busy_s * (1 - share) / share if share else None
                    rows.append(Bar(rule.replace("_", " ").capitalize(), share, rule in fractions, left_s))
            news, self.news, self._looked = self.news, [], now
            return rows, news

    def _count(self) -> None:
        counts = Counter(job.rule.name for job in self.workflow.dag.needrun_jobs())
        for rule in [*self.stages, *counts]:
            self.stages[rule].open = counts[rule]
        self._counted = self._plan()

    def _plan(self) -> tuple[int, int]:
        """Changes whenever jobs may have been added. A checkpoint's jobs can join some time after it has finished."""
        stages = (stage for rule, stage in self.stages.items() if self.workflow.get_rule(rule).is_checkpoint)
        return sum(stage.finished for stage in stages), len(self.workflow.dag)

    def _start(self, facts: dict[str, Any]) -> None:
        if self._plan() != self._counted:
            self._count()
        log = self.directory / facts["log"][0] if facts["log"] else None
        job = self.running[facts["jobid"]] = Job(facts["rule_name"], facts["wildcards"].get("category"), log)
        if self.failures.pop(facts["jobid"], None):  # a cluster tries again
            self.stages[job.rule].failed -= 1

    def _fail(self, number: int, job: Job, executors_words: str | None) -> None:
        self._read(job)
        cause = job.log and failure_in(job.log)
        cause = cause or executors_words or f"A job of {job.rule} ended with no message. It may have lacked memory."
        self.failures[number] = job, cause
        self.stages[job.rule].failed += 1
        if trouble := disk_trouble(self.directory) or (any(text in cause for text in FULL) and f"{cause}."):
            self.full_disk = trouble
            self.workflow.scheduler.keepgoing = False  # this is no one category's fault
        elif cause not in self._told:
            self._told.add(cause)
            self.news.append(f"{ERROR}{cause.splitlines()[0]} ({job.name})")

    def _read(self, job: Job) -> None:
        """The whole lines that its log has gained."""
        new = b""
        if job.log:
            with suppress(OSError), job.log.open("rb") as file:
                file.seek(job.read)
                new = file.read()
        new = new[: new.rfind(b"\n") + 1]
        job.read += len(new)
        for line in new.decode(errors="replace").splitlines():
            if line.startswith(WARNING):
                self.tell(line)
            elif progress := PROGRESS.fullmatch(line):
                job.fraction = int(progress[1]) / 100
            else:
                job.remarks.append(line)
