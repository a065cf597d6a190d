"""Child processes that answer requests, and how they are ended."""

import contextlib
import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import psutil

# The arguments of Popen that keep Ctrl-C from a child, so that it reaches only gdbridge, which then cleans up.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED = {"start_new_session": True}


Answerer: TypeAlias = Callable[[bytes], bytes]
CALL, DONE = b"gdbridge call ", b"gdbridge done"  # the lines that a driver prints
_LINE_LIMIT = 64 << 20


class Process(Protocol):
    """An Octave or a Python that runs one request at a time."""

    def pid(self) -> int:
        """Return the process's id, waiting until it has started."""

    def submit(self, request: Path, answer: Answerer) -> threading.Event:
        """Send a request. Return an event that is set when it is answered or the process is lost.

        `answer` replies to what the process asks meanwhile.
        """

    def close(self) -> None: ...


class PipedProcess:
    """A process that reads the names of request files on standard input, and prints a line when each is done."""

    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._child = start(command, folder, environment)
        self._done = threading.Event()
        self._lost = False
        self._answer: Answerer = bytes
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        listen(self._child, lambda question: self._answer(question), lambda: self._done.set())
        self._lost = True
        self._done.set()

    def pid(self) -> int:
        return self._child.pid

    def submit(self, request: Path, answer: Answerer) -> threading.Event:
        assert self._child.stdin
        self._done, self._answer = threading.Event(), answer
        with contextlib.suppress(OSError, ValueError):
            self._child.stdin.write(os.fsencode(request) + b"\n")
            self._child.stdin.flush()
        if self._lost:
            self._done.set()
        return self._done

    def close(self) -> None:
        if self._child.poll() is None:
            kill_tree(self._child.pid)
        self._child.wait()
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.close()


def listen(child: "subprocess.Popen[bytes]", answer: Answerer, finish: Callable[[], None]) -> None:
    """Until a child's output ends, answer its questions, and call `finish` each time that it has done a request."""
    assert child.stdin and child.stdout
    with child.stdout as lines:
        while line := lines.readline(_LINE_LIMIT):
            if line.strip() == DONE:
                finish()
            elif line.startswith(CALL):
                with contextlib.suppress(OSError, ValueError):
                    child.stdin.write(answer(line[len(CALL) :]) + b"\n")
                    child.stdin.flush()


def start(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    """Start a child process with pipes to its input and output."""
    return subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        **DETACHED,
    )


def child_environment(folder: Path) -> dict[str, str]:
    """Return the environment for a child process, with `folder` for its temporary files.

    BLAS gets one thread by default. Two sides run at once on small matrices, where more only cost start-up time.
    """
    temporary = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
    return {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **os.environ, **temporary}


def command_line(words: Sequence[str]) -> str:
    """Return a command as the user would type it in this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def core_count() -> int:
    """Return how many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def family(pid: int) -> list[psutil.Process]:
    """Return a process followed by all its descendants, or [] if it has ended."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def kill_tree(pid: int) -> None:
    for process in family(pid):
        with contextlib.suppress(psutil.Error):
            process.kill()


def memory_readings(pid: int) -> Iterator[int]:
    """Yield, without end, the bytes of memory that a process and its descendants hold at that moment."""
    while True:
        processes = family(pid)
        for _ in range(10):  # reuse the list, since finding the children reads every process on the machine
            total = 0
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    total += process.memory_info().rss
            yield total
