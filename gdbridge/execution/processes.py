"""Child processes that answer requests, and how they are ended."""

import contextlib
import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import psutil

# The arguments of Popen that keep Ctrl-C from a child, so that it reaches only gdbridge, which then cleans up.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED = {"start_new_session": True}


class Process(Protocol):
    """An Octave or a Python that runs one request at a time."""

    def pid(self) -> int:
        """Return the process's id, waiting until it has started."""

    def submit(self, request: Path) -> threading.Event:
        """Send a request. Return an event that is set when it is answered or the process is lost."""

    def close(self) -> None: ...


class PipedProcess:
    """A process that reads the names of request files on standard input, and prints a line when each is done."""

    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._child = start(command, folder, environment)
        self._done = threading.Event()
        self._lost = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as lines:
            while line := lines.readline(4096):
                if line.strip() == b"gdbridge done":
                    self._done.set()
        self._lost = True
        self._done.set()

    def pid(self) -> int:
        return self._child.pid

    def submit(self, request: Path) -> threading.Event:
        assert self._child.stdin
        self._done = threading.Event()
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
