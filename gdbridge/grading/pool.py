"""A process for each core, so that no submission can stall or end the run, even by being hard to read."""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Protocol, TypeVar

from gdbridge.execution.processes import kill_tree

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Task_contra = TypeVar("Task_contra", contravariant=True)
Answer_co = TypeVar("Answer_co", covariant=True)
_TIDYING_LIMIT = 5  # seconds


class Work(Protocol[Task_contra, Answer_co]):
    def __call__(self, task: Task_contra, /) -> Answer_co: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Unanswered:
    reason: str


class _Member(Generic[Task, Answer]):
    def __init__(self, work: Work[Task, Answer], fork: bool) -> None:
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        self.line, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, work))
        self.process.start()
        far_end.close()

    def give(self, task: Task) -> None:
        self.task, self.since = task, time.monotonic()
        self._send(task)

    def dismiss(self) -> None:
        self._send(None)

    def _send(self, task: Task | None) -> None:
        with contextlib.suppress(OSError):  # it has ended, which `take` will say
            self.line.send(task)

    def take(self) -> Answer | Unanswered:
        try:
            return self.line.recv()  # type: ignore[no-any-return]
        except (EOFError, OSError):
            return Unanswered("the process that marked it ended")

    def end(self, grace: float = 0) -> None:
        self.process.join(grace)
        if self.process.is_alive():
            kill_tree(self.process.pid)
        self.process.join()
        self.line.close()


def answers(
    work: Work[Task, Answer], tasks: Sequence[Task], processes: int, patience: float, fork: bool
) -> Generator[tuple[Task, Answer | Unanswered], None, None]:
    """Each task with its answer, as they are finished. Forked processes inherit what `work` has already computed."""
    waiting = deque(tasks)
    busy: list[_Member[Task, Answer]] = []
    dismissed: list[_Member[Task, Answer]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < processes:
                busy.append(_Member(work, fork))
                busy[-1].give(waiting.popleft())
            ready = wait([member.line for member in busy], timeout=1)
            for member in busy.copy():
                if member.line not in ready and time.monotonic() - member.since < patience:
                    continue
                task = member.task
                answer = member.take() if member.line in ready else Unanswered(f"it took over {patience:g} s in all")
                if isinstance(answer, Unanswered):
                    member.end()
                    busy.remove(member)
                elif waiting:
                    member.give(waiting.popleft())
                else:
                    member.dismiss()
                    dismissed.append(member)
                    busy.remove(member)
                yield task, answer
    finally:
        for member in busy:
            member.end()
        for member in dismissed:
            member.end(_TIDYING_LIMIT)


def _serve(line: Connection, work: Work[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, BrokenPipeError), contextlib.closing(work):
        while (task := line.recv()) is not None:
            line.send(work(task))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
