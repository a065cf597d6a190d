"""A pool of processes that carry out tasks.

The work is kept out of the main process, so that no task can stall or end the run, even while its files are only being
read.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Protocol, TypeVar

from gdbridge.execution.processes import kill_tree

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Task_contra = TypeVar("Task_contra", contravariant=True)
Answer_co = TypeVar("Answer_co", covariant=True)
_EXIT_LIMIT = 5  # seconds that a process gets to clean up before it is killed


class Work(Protocol[Task_contra, Answer_co]):
    """A function that each process calls on its tasks, and closes when it has finished."""

    def start(self) -> None:
        """Do what can be done in a new process before its first task."""

    def __call__(self, task: Task_contra, /) -> Answer_co: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Unanswered:
    """The outcome of a task whose process ended or ran out of time."""

    reason: str


class _PoolProcess(Generic[Task, Answer]):
    """One process of the pool, and the pipe to it."""

    def __init__(self, work: Work[Task, Answer], fork: bool) -> None:
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, work))
        self.process.start()
        far_end.close()

    def give(self, task: Task) -> None:
        self.task, self.since = task, time.monotonic()
        self._send(task)

    def dismiss(self) -> None:
        """Tell the process to exit."""
        self._send(None)

    def _send(self, task: Task | None) -> None:
        with contextlib.suppress(OSError):  # it has ended, which `take` will say
            self.pipe.send(task)

    def take(self) -> Answer | Unanswered:
        try:
            return self.pipe.recv()  # type: ignore[no-any-return]
        except (EOFError, OSError):
            return Unanswered("the process that worked on it ended")

    def end(self, grace: float = 0) -> None:
        """Wait up to `grace` seconds for the process to exit, then kill it."""
        self.process.join(grace)
        if self.process.is_alive():
            kill_tree(self.process.pid)
        self.process.join()
        self.pipe.close()


class Pool(Generic[Task, Answer]):
    """At most `processes` processes, which stay for further tasks until the pool is closed.

    Forked processes inherit what `work` has already computed.
    """

    def __init__(self, work: Work[Task, Answer], processes: int, time_limit: float, fork: bool) -> None:
        self._work, self._fork = work, fork
        self._processes, self._time_limit = processes, time_limit
        self._idle: list[_PoolProcess[Task, Answer]] = []
        self._busy: list[_PoolProcess[Task, Answer]] = []

    def start(self, count: int) -> None:
        """Start some processes ahead of need."""
        self._idle += [
            _PoolProcess(self._work, self._fork) for _ in range(min(count, self._processes) - len(self._idle))
        ]

    def answers(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Answer | Unanswered]]:
        """Yield each task with its answer, in the order in which they finish.

        A task that takes over the time limit, or whose process ends, gets an Unanswered.
        """
        waiting = deque(tasks)
        while waiting or self._busy:
            while waiting and len(self._busy) < self._processes:
                self._busy.append(self._idle.pop() if self._idle else _PoolProcess(self._work, self._fork))
                self._busy[-1].give(waiting.popleft())
            ready = wait([member.pipe for member in self._busy], timeout=1)
            for member in self._busy.copy():
                if member.pipe not in ready and time.monotonic() - member.since < self._time_limit:
                    continue
                answer = (
                    member.take() if member.pipe in ready else Unanswered(f"it took over {self._time_limit:g} s in all")
                )
                self._busy.remove(member)
                if isinstance(answer, Unanswered):
                    member.end()
                else:
                    self._idle.append(member)
                yield member.task, answer

    def close(self) -> None:
        for member in self._idle:
            member.dismiss()
        while self._busy:
            self._busy.pop().end()
        while self._idle:
            self._idle.pop().end(_EXIT_LIMIT)


def _serve(pipe: Connection, work: Work[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, BrokenPipeError), contextlib.closing(work):
        work.start()
        while (task := pipe.recv()) is not None:
            pipe.send(work(task))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
