"""An Octave of its own that works out input values, and calls the functions among them for Python code.

A call through oct2py takes milliseconds, and code may call its function in every step. So this Octave is driven over
a pair of pipes, where a call takes a small part of one.
"""

import atexit
import contextlib
import os
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from functools import cache

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, scratch, wire
from gdbridge.execution.processes import child_environment, kill_tree, memory_readings, start
from gdbridge.languages.octave.spelling import compact
from gdbridge.model.value import Array, Value

TIME_LIMIT = 30  # seconds for one value
_MEMORY_LIMIT = 4 << 30
_WATCH_INTERVAL = 0.2


class Calculator:
    """Any thread may use it. Its Octave starts on demand, and again after it was lost."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None
        self._handles: dict[str, int] = {}  # the number of each function that this Octave holds, by its code
        self._busy_since: float | None = None
        self._loss = ""
        self._folder = scratch.new_folder()

    def start(self) -> "subprocess.Popen[bytes]":
        """Return the Octave. Asking early lets it start while other work goes on."""
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                environment = child_environment(self._folder) | install.environment()
                self._child = start(install.direct_command("gdbridge_calculate"), self._folder, environment)
                self._handles, self._loss = {}, "it ends Octave"
                threading.Thread(target=self._watch, args=(self._child,), daemon=True).start()
                atexit.register(self._child.kill)
            return self._child

    def _watch(self, child: "subprocess.Popen[bytes]") -> None:
        memory = memory_readings(child.pid)
        while child.poll() is None:
            time.sleep(_WATCH_INTERVAL)
            seconds = time.monotonic() - (self._busy_since or time.monotonic())
            if seconds > TIME_LIMIT or (seconds > _WATCH_INTERVAL and next(memory) > _MEMORY_LIMIT):
                self._loss = f"it takes more than {TIME_LIMIT} s or {_MEMORY_LIMIT >> 30} GB"
                kill_tree(child.pid)

    def value(self, code: str) -> Value:
        """Return what some code gives to the variable `value`. Raises GdbridgeError with Octave's own reason."""
        with self._lock:
            child, data = self.start(), code.encode(errors="replace")
            assert child.stdin and child.stdout
            self._busy_since = time.monotonic()
            try:
                with contextlib.suppress(OSError):
                    child.stdin.write(b"%012d%b" % (len(data), data))
                    child.stdin.flush()
                for line in child.stdout:  # the code may print other lines
                    if line.startswith(b"gdbridge value "):
                        return wire.first_item(np.array(line.replace(b"NA", b"NaN").split()[2:], float))
                    if line.startswith(b"gdbridge file"):
                        return wire.first_item(np.fromfile(self._folder / "value"))
                    if line.startswith(b"gdbridge error "):
                        reason = " ".join(line.decode(errors="replace").split()[2:])[:400]
                        raise GdbridgeError(re.sub(r" near line \d+, column \d+", "", reason))
            except KeyboardInterrupt:  # its late answer must not pass for the next one
                child.kill()
                child.wait()
                raise
            finally:
                self._busy_since = None
            child.wait()
            raise GdbridgeError(self._loss)

    def call(self, code: str, arguments: Sequence[Array], output_count: int) -> Value:
        """Return what the function that some code gives to `value` returns. Several outputs come as a list."""
        with self._lock:
            self.start()
            if code not in self._handles:
                self.value(f"{code} handles{{{len(self._handles) + 1}}} = value; value = [];")
                self._handles[code] = len(self._handles) + 1
            call = f"handles{{{self._handles[code]}}}({', '.join(map(compact, arguments))});"
            return self.value(
                f"value = {call}" if output_count == 1 else f"value = {{}}; [value{{1:{output_count}}}] = {call}"
            )


def calculator() -> Calculator:
    """Return this process's calculator."""
    return _calculator(os.getpid())


@cache
def _calculator(_pid: int) -> Calculator:
    return Calculator()
