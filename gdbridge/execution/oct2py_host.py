"""The process that holds oct2py and its sessions, run as `python -m`.

Importing oct2py starts an Octave, changes the environment and signal handlers, and at exit deletes
./octave-workspace. Here, in an empty folder of its own, none of that touches the user, and the import runs
while gdbridge prepares the cases. Orders and replies are JSON lines; when the orders end, so does everything.
"""

import contextlib
import gc
import json
import os
import queue
import sys
import tempfile
import threading
from typing import Any

from gdbridge.execution.install import DRIVER


class Host:
    """The open oct2py sessions, and the spare ones that have been started ahead of need."""

    def __init__(self) -> None:
        self.replies = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
        self.lock = threading.Lock()
        self.sessions: dict[int, tuple[Any, threading.Lock]] = {}
        self.spares: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.opened = 0

    def start_session(self, first: bool = False) -> None:
        """Start an Octave and add it, or the error that stopped it, to the spares.

        The first is the one that importing oct2py starts.
        """
        try:
            sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]  # optional to oct2py, and slow
            import oct2py

            gc.enable()
            session = oct2py.octave if first else oct2py.Oct2Py(temp_dir=tempfile.mkdtemp())
            # octave_kernel's input and pause would wait on this process, and would shadow our stand-ins.
            session.eval(
                "crash_dumps_octave_core(false); rmpath(fileparts(which('_make_figures')));"
                " addpath(getenv('GDBRIDGE_DRIVER')); gdbridge_pid = getpid();",
                nout=0,
            )
            self.spares.put((session, int(session.pull("gdbridge_pid"))))
        except Exception as error:
            self.spares.put(error)

    def open(self) -> int:
        """Take a spare session, waiting for one if necessary, and return its Octave's process id."""
        with self.lock:
            self.opened += 1
            # A caller that comes back for a third session will want more, so one is kept ready from then on.
            wanted = {1: 0, 3: 2}.get(self.opened, 1)
        for _ in range(wanted):
            threading.Thread(target=self.start_session, daemon=True).start()
        spare = self.spares.get()
        if isinstance(spare, Exception):
            raise spare
        self.sessions[spare[1]] = spare[0], threading.Lock()
        return int(spare[1])

    def handle(self, order: dict[str, Any]) -> None:
        """Carry out one order to open, run in or close a session, and write the reply."""
        reply = {"id": order["id"]}
        try:
            if order["do"] == "open":
                reply["pid"] = self.open()
            elif order["do"] == "run":
                session, lock = self.sessions[order["pid"]]
                with lock:
                    # The name goes as byte values, which no quoting or encoding can spoil.
                    session.feval("gdbridge_run", list(map(float, os.fsencode(order["file"]))), quiet=True)
            else:
                # oct2py starts another Octave when one is killed during a call, so the call must end first.
                session, lock = self.sessions.pop(order["pid"])
                with lock:
                    session.exit()
        except Exception as error:
            reply["error"] = str(error) or type(error).__name__
        with self.lock, contextlib.suppress(OSError):
            self.replies.write(json.dumps(reply) + "\n")


def main() -> None:
    """Handle orders from standard input until it ends, then kill every Octave and exit."""
    os.environ["GDBRIDGE_DRIVER"] = str(DRIVER)
    gc.disable()  # until oct2py is imported, since collecting would take a tenth of the import's time
    # On Windows, loading NumPy's libraries can hang while another thread waits on standard input itself.
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    host = Host()
    threading.Thread(target=host.start_session, args=(True,), daemon=True).start()
    for line in orders:
        threading.Thread(target=host.handle, args=(json.loads(line),), daemon=True).start()
    from gdbridge.execution.processes import family

    for process in family(os.getpid())[1:]:
        with contextlib.suppress(Exception):
            process.kill()
    os._exit(0)


if __name__ == "__main__":
    main()
