"""The processes of one command: started on demand, watched from outside, and never left behind."""

import contextlib
import os
import shutil
import stat
import threading
import time
import uuid
from collections.abc import Callable, Hashable, Mapping
from functools import cache, partial
from pathlib import Path
from types import TracebackType
from typing import TypeAlias, TypeVar

import numpy as np

from gdbridge.execution import scratch, wire
from gdbridge.execution.environments import Choice, choose_python
from gdbridge.execution.interpreter import WORKER, Interpreter, ours
from gdbridge.execution.oct2py_session import Oct2PySession
from gdbridge.execution.processes import PipedProcess, Process, child_environment, memory_readings
from gdbridge.languages.outline import Language
from gdbridge.languages.program import Program

MEMORY_LIMIT = 4 << 30
_REPLY_LIMIT = 2 << 30
_WATCH_INTERVAL = 0.1
T = TypeVar("T")
Launcher: TypeAlias = Callable[[Language, Path, Interpreter], Process]
"""Starts an Octave, or the given Python, that may write in the given folder."""


class Lost(Exception):
    """The error for a process that gave no answer and has been ended."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.timed_out = timed_out


def launch_unconfined(language: Language, folder: Path, python: Interpreter) -> Process:
    """Start an Octave or a Python with the user's own rights and no sandbox."""
    if language == "octave":
        return Oct2PySession()
    return PipedProcess([python.executable, str(WORKER)], folder, child_environment(folder))


class Worker:
    """One process with its folder. A lost process is replaced at the next request."""

    def __init__(self, language: Language, launch: Launcher, python: Interpreter, memory_limit: int) -> None:
        self.language = language
        self.folder = scratch.new_folder()
        self.lock = threading.RLock()
        self.last_stage: Path | None = None
        self._launch = partial(launch, language, self.folder, python)
        self._memory_limit = memory_limit
        self._stages: dict[Hashable, object] = {}
        self._closed = False
        self._process: Process | None = self._launch()

    def staged(self, key: Hashable, make: Callable[[Path], T]) -> T:
        """Call `make` on a new folder and return its result, which is cached by `key`."""
        if key not in self._stages:
            if len(self._stages) > 500:
                del self._stages[next(iter(self._stages))]
            self._stages[key] = make(scratch.new_folder(self.folder))
        return self._stages[key]  # type: ignore[return-value]

    def exchange(self, columns: Mapping[str, wire.Items], timeout: float) -> tuple[dict[str, wire.Column], float]:
        """Send one request, and return the reply and the seconds that it took.

        Raise Lost, and end the process, if it crashes or exceeds the time or memory limit.
        """
        if self._closed:
            raise Lost("was stopped")
        process = self._process = self._process or self._launch()
        run_id = uuid.uuid4().hex
        request, reply = self.folder / run_id, self.folder / f"{run_id}.reply"
        with request.open("xb") as file:
            wire.write(file, {**columns, "id": [run_id]})
        try:
            pid, started = process.pid(), time.monotonic()
            done, memory = process.submit(request), memory_readings(pid)
            while not done.wait(_WATCH_INTERVAL):
                if self._closed:
                    raise Lost("was stopped")
                if time.monotonic() - started > timeout:
                    raise Lost(f"did not finish within the time limit of {timeout:g} s", timed_out=True)
                if next(memory) > self._memory_limit:
                    raise Lost(f"used more than the memory limit of {self._memory_limit / 2**30:g} GB")
            return self._read(reply, run_id), time.monotonic() - started
        except BaseException:
            self._end_process()
            raise
        finally:
            for path in (request, reply):
                with contextlib.suppress(OSError):  # on Windows, a process that is being ended may still hold it
                    path.unlink()

    def _read(self, reply: Path, run_id: str) -> dict[str, wire.Column]:
        # User code can write here, so the reply may be a link, a pipe or nonsense.
        flags = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
        try:
            with open(os.open(reply, flags), "rb") as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode) or status.st_size > _REPLY_LIMIT:
                    raise Lost(f"returned more than the limit of {_REPLY_LIMIT >> 30} GB")
                columns = wire.read(np.fromfile(file, count=status.st_size // 8))
            if isinstance(echoed := columns["id"][0], str) and echoed == run_id:
                return columns
        except (OSError, ValueError, KeyError):
            pass
        raise Lost(f"made {self.language.title()} crash or exit before there was a result")

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def close(self) -> None:
        self._closed = True
        self._end_process()
        shutil.rmtree(self.folder, ignore_errors=True)


class Session:
    """A set of workers, one for each piece of code. Use it in a `with` block, which ends them."""

    def __init__(self, launch: Launcher = launch_unconfined, memory_limit: int = MEMORY_LIMIT) -> None:
        self._launch = launch
        self._memory_limit = memory_limit
        self._workers: dict[tuple[Language, str, Interpreter], Worker] = {}
        self._choose_python = cache(choose_python)
        self._lock = threading.Lock()
        self._closed = False

    def python_for(self, program: Program, named: str | Path | None) -> Choice:
        """Return the Python that runs a program, given the user's --python."""
        if program.language != "python":
            return Choice(ours())
        return self._choose_python(program.source.path.absolute().parent, named)

    def worker(self, language: Language, owner: str, python: Interpreter | None = None) -> Worker:
        """Return this owner's worker, starting it if needed. Asking early lets it start while other work goes on."""
        key = language, owner, python or ours()
        with self._lock:
            if self._closed:
                raise Lost("was stopped")
            if key not in self._workers:
                self._workers[key] = Worker(language, self._launch, key[2], self._memory_limit)
            return self._workers[key]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._workers:
                self._workers.popitem()[1].close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
