"""Octave sessions, opened through oct2py in the host process."""

import atexit
import contextlib
import itertools
import json
import os
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, scratch
from gdbridge.execution.processes import Answerer, child_environment, kill_tree, start

_START_LIMIT = 120  # seconds


class _Host:
    """The connection to the process that holds oct2py."""

    def __init__(self) -> None:
        for_oct2py, folder = install.oct2py_environment(), scratch.new_folder()
        (folder / "exchange").mkdir()
        environment = {k: v for k, v in child_environment(folder).items() if not k.startswith("OCT2PY_")}
        environment |= for_oct2py | {"OCT2PY_TEMP_DIR": str(folder / "exchange")}
        command = [sys.executable, "-P", "-m", "gdbridge.execution.oct2py_host"]
        self.child = start(command, folder, environment)
        self.waiting: dict[int, Future[dict[str, Any]]] = {}
        self.ids = itertools.count()
        self.lock = threading.Lock()
        self.lost = False
        threading.Thread(target=self.listen, daemon=True).start()
        atexit.register(self.close)

    def order(self, **order: Any) -> Future[dict[str, Any]]:
        """Send an order to the host, and return a future for its reply."""
        assert self.child.stdin
        reply: Future[dict[str, Any]] = Future()
        with self.lock:
            if self.lost:
                reply.set_result({"error": "the process that holds oct2py has ended"})
                return reply
            order["id"] = next(self.ids)
            self.waiting[order["id"]] = reply
            with contextlib.suppress(OSError):
                self.child.stdin.write(json.dumps(order).encode() + b"\n")
                self.child.stdin.flush()
        return reply

    def listen(self) -> None:
        assert self.child.stdout
        for line in self.child.stdout:
            reply = json.loads(line)
            self.waiting.pop(reply["id"]).set_result(reply)
        with self.lock:
            self.lost = True
        for future in self.waiting.values():
            future.set_result({"error": "the process that holds oct2py has ended"})

    def close(self) -> None:
        if self.child.poll() is None:
            kill_tree(self.child.pid)
            self.child.wait()


_hosts: list[_Host] = []
_hosts_lock = threading.Lock()


if hasattr(os, "register_at_fork"):  # a forked process has no thread that listens to its parent's host
    os.register_at_fork(after_in_child=_hosts.clear)


def host() -> _Host:
    """Return the host, starting it if it is not running.

    Call this early, since importing oct2py takes most of the time of a short run.
    """
    with _hosts_lock:
        if not _hosts or _hosts[0].lost:
            _hosts[:] = [_Host()]
        return _hosts[0]


class Oct2PySession:
    """One Octave, run through oct2py in the host process."""

    def __init__(self) -> None:
        self._host = host()
        self._opening = self._host.order(do="open")

    def pid(self) -> int:
        try:
            reply = self._opening.result(_START_LIMIT)
        except TimeoutError:
            reply = {"error": f"no answer in {_START_LIMIT} s"}
        if "error" in reply:
            raise GdbridgeError(
                f"{install.executable()} could not be started through oct2py ({reply['error']}). "
                f"Check that it runs, or install Octave with: {install.install_command()}"
            )
        return int(reply["pid"])

    def submit(self, request: Path, answer: Answerer) -> threading.Event:
        done = threading.Event()
        self._host.order(do="run", pid=self.pid(), file=str(request)).add_done_callback(lambda _: done.set())
        return done

    def close(self) -> None:
        def end(opening: Future[dict[str, Any]]) -> None:
            if pid := opening.result().get("pid"):
                kill_tree(pid)
                self._host.order(do="close", pid=pid)

        self._opening.add_done_callback(end)
