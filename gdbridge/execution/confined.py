"""A process in a sandbox, and the passing of files to and from it.

Confined code never writes to the worker's real folder, where a planted link would misdirect gdbridge's own writes.
It has a folder of the same name in memory. Requests and staged code are copied in, and replies out, one name at a
time and through no link.
"""

import contextlib
import json
import os
import shutil
import signal
import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from gdbridge.execution.interpreter import Interpreter, ours
from gdbridge.execution.sandbox import STAGED, NoSandbox, Sandbox, refusal
from gdbridge.files import MEGABYTE
from gdbridge.languages.outline import Language

_COPY_LIMIT = MEGABYTE // 4  # a larger file is linked to, so that data does not use up the sandbox's space


@cache
def _starting_thread(_pid: int) -> ThreadPoolExecutor:
    """Return the long-lived thread that starts all this process's sandboxes.

    A sandbox dies with the thread that started it. `_pid` is the cache key, so that a fork gets its own thread.
    """
    return ThreadPoolExecutor(1)


def _start(
    sandbox: Sandbox, language: Language, folder: Path, python: Interpreter, status: int
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            sandbox.command(language, folder, python, status),
            env=sandbox.environment(language, folder, python),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[status],
            start_new_session=True,
        )
    except OSError as error:
        raise NoSandbox(f"bubblewrap cannot be started ({error.strerror})") from None


class ConfinedProcess:
    """An Octave or a Python that runs in a sandbox. `partial(ConfinedProcess, sandbox)` is a Launcher."""

    def __init__(self, sandbox: Sandbox, language: Language, folder: Path, python: Interpreter | None = None) -> None:
        python = python or ours()
        self._folder = folder
        self._space = sandbox.space
        self._sent: set[str] = set()
        self._inside: int | None = None  # a descriptor of the sandbox's own folder
        self._request: Path | None = None
        self._done = threading.Event()
        self._lost = False
        self._lock = threading.Lock()
        folder.chmod(0o755)
        status, writing_end = os.pipe()
        with open(status, "rb") as told:
            with open(writing_end, "wb"):
                self._child = (
                    _starting_thread(os.getpid())
                    .submit(_start, sandbox, language, folder, python, writing_end)
                    .result()
                )
            assert self._child.stdout
            if (greeting := self._child.stdout.readline()) != b"\n":
                raise refusal((greeting + self._child.communicate()[0]).decode(errors="replace"))
            self._init: int = json.load(told)["child-pid"]
        try:
            self._inside = os.open(f"/proc/{self._init}/root{folder}", os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            self.close()
            raise NoSandbox(f"the confined {language.title()} cannot be reached ({error.strerror})") from None
        threading.Thread(target=self._listen, daemon=True).start()

    def pid(self) -> int:
        return self._child.pid

    def submit(self, request: Path) -> threading.Event:
        assert self._child.stdin
        with self._lock:
            self._request, self._done = request, threading.Event()
            try:
                if self._lost or self._inside is None:
                    raise BrokenPipeError
                for name in set(os.listdir(self._folder)) - self._sent:
                    self._send(self._folder / name, self._inside)
                    self._sent.add(name)
                self._child.stdin.write(os.fsencode(request) + b"\n")
                self._child.stdin.flush()
            except OSError:  # the code has ended, filled its space or meddled with it: there will be no reply
                self._done.set()
            return self._done

    def _send(self, path: Path, parent: int) -> None:
        """Copy a file or folder into the sandbox's folder `parent`. A large file is linked to instead.

        The confined code may run as another user, so permissions are opened up. The scratch root stays private.
        """
        if path.is_dir():
            path.chmod(0o755)
            os.mkdir(path.name, dir_fd=parent)
            folder = os.open(path.name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            try:
                for entry in path.iterdir():
                    self._send(entry, folder)
                os.fchmod(folder, 0o777)
            finally:
                os.close(folder)
        elif path.stat().st_size > _COPY_LIMIT:
            path.chmod(0o644)
            os.symlink(STAGED / path.relative_to(self._folder), path.name, dir_fd=parent)
        else:
            with open(path.name, "xb", opener=partial(os.open, mode=0o600, dir_fd=parent)) as file:
                file.write(path.read_bytes())
                os.fchmod(file.fileno(), 0o666)

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as lines:
            while line := lines.readline(4096):
                if line.strip() == b"gdbridge done":
                    with self._lock:
                        self._fetch_reply()
                        self._done.set()
        with self._lock:
            self._lost = True
            self._done.set()

    def _fetch_reply(self) -> None:
        """Copy the current request's reply out of the sandbox, if it is a plain file within the size limit."""
        request, self._request = self._request, None
        if request is None or self._inside is None:
            return
        name = f"{request.name}.reply"
        with contextlib.suppress(OSError):
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with open(name, "rb", opener=lambda name, _: os.open(name, flags, dir_fd=self._inside)) as reply:
                status = os.fstat(reply.fileno())
                if stat.S_ISREG(status.st_mode) and status.st_size <= self._space:
                    with (self._folder / name).open("xb") as copy:
                        shutil.copyfileobj(reply, copy)
            os.unlink(name, dir_fd=self._inside)
            os.unlink(request.name, dir_fd=self._inside)

    def close(self) -> None:
        """Kill the sandbox's first process, which makes Linux end every other process in it."""
        if self._child.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._init, signal.SIGKILL)
        self._child.wait()
        assert self._child.stdin
        with self._lock, contextlib.suppress(OSError):
            inside, self._inside = self._inside, None
            if inside is not None:
                os.close(inside)
            self._child.stdin.close()
