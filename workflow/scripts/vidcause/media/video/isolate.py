"""Runs decoding in worker processes: beside the encoder, on all cores, and where a crash costs one video."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from vidcause.cores import job_cores
from vidcause.errors import CRASHES, BadVideo, UserError

Task = TypeVar("Task")
Item = TypeVar("Item")
TIMEOUT_S = 300.0  # of a worker's processor time, so that a pause, a busy machine or a slow disk blames no video
STALLED_S = 3600.0  # of waiting for a worker that does nothing, which is a fault of the machine
TICK_S = 1.0
_idle: list["_Worker"] = []  # kept for the job's next stage; they end with the job


@dataclass(frozen=True)
class Finished:
    """The last message of every task."""

    problem: str | None = None  # the reason, if the video is bad


def workers_for(count: int) -> int:
    """For quick tasks. Starting a worker takes as long as many of them."""
    return min(job_cores(), 1 + count // 16)


def stream_each(
    produce: Callable[[Task], Iterable[Item]], tasks: Iterable[Task], workers: int, timeout_s: float = TIMEOUT_S
) -> Iterator[tuple[Task, Item | Finished]]:
    """Yield the items that `produce` gives for each task, then Finished. Tasks interleave; each keeps its order.

    A worker prepares its next item while the caller uses the last, and then waits, so memory stays flat.
    """
    waiting = iter(tasks)
    busy: dict[Connection, _Worker] = {}

    def assign() -> None:
        if (task := next(waiting, None)) is not None:
            _idle[:] = [worker for worker in _idle if worker.process.is_alive()]
            worker = _idle.pop() if _idle else _Worker()
            busy[worker.pipe] = worker
            worker.start(produce, task, timeout_s)

    try:
        for _ in range(workers):
            assign()
        while busy:
            ready = wait(list(busy), timeout=TICK_S)
            for pipe, worker in list(busy.items()):
                if pipe not in ready:
                    worker.waited_s += 0 if ready else TICK_S  # counted, since a clock runs on while the run is stopped
                    if worker.waited_s > STALLED_S + timeout_s:
                        raise UserError(f"A disk seems not to answer: no progress for over an hour with {worker.task}.")
                elif not worker.is_ready:
                    worker.greet()
                else:
                    task, message = worker.task, worker.receive(timeout_s)
                    if isinstance(message, Finished):
                        _idle.append(busy.pop(pipe))
                        assign()
                    yield task, message
    finally:
        for worker in busy.values():
            worker.stop()


def call_each(
    function: Callable[[Task], Item], tasks: Iterable[Task], workers: int, timeout_s: float = TIMEOUT_S
) -> Iterator[tuple[Task, Item | BadVideo]]:
    """Yield each task with its one result, or with why its video is bad, as they finish."""
    for task, message in stream_each(_Once(function), tasks, workers, timeout_s):
        if not isinstance(message, Finished):
            yield task, message
        elif message.problem:
            yield task, BadVideo(message.problem)


@dataclass(frozen=True)
class _Once:
    function: Callable[[Any], Any]

    def __call__(self, task: Any) -> list[Any]:
        return [self.function(task)]


class _Worker:
    def __init__(self) -> None:
        # A fork of a process that runs torch's threads can deadlock. Keep torch out of a job module's top-level
        # imports, since each worker imports that module again.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self.is_ready = False  # it is not waited for here, so that workers start side by side

    def greet(self) -> None:
        """A worker that cannot start is a fault of the set-up, and none of its video."""
        try:
            self.is_ready = self.pipe.recv()
        except (EOFError, OSError):
            raise UserError("A decoding process could not start; its error is above.") from None

    def start(self, produce: Callable[[Any], Iterable[Any]], task: Any, timeout_s: float) -> None:
        self.task, self.waited_s = task, 0.0
        self.pipe.send((Path.cwd(), produce, task, timeout_s))

    def receive(self, timeout_s: float) -> Any:
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            code = self.process.exitcode or 0
            if -code == signal.SIGPROF:
                return Finished(f"decoder hung: nothing for {timeout_s:g} s")
            if -code not in CRASHES:
                raise UserError(
                    f"A decoding process was stopped (code {code}), most often for lack of memory."
                ) from None
            return Finished(f"decoder crashed: {signal.Signals(-code).name}")
        self.waited_s = 0.0
        if isinstance(message, Exception):
            raise message
        return message

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    try:
        pipe.send(True)
        while True:
            folder, produce, task, timeout_s = pipe.recv()
            os.chdir(folder)
            try:
                signal.setitimer(signal.ITIMER_PROF, timeout_s)  # its signal ends the process
                for item in produce(task):
                    pipe.send(item)
                    signal.setitimer(signal.ITIMER_PROF, timeout_s)
                pipe.send(Finished())
            except BadVideo as problem:
                pipe.send(Finished(str(problem)))
            except Exception as error:
                pipe.send(error)
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (EOFError, ConnectionError, KeyboardInterrupt):
        pass  # the job has ended
