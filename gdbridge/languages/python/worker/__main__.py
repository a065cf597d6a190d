"""Serve requests named on standard input until it closes.

This file is run by its path, in a Python that need not have gdbridge installed. It loads the package from where it
lies, without putting the folder around it on the path, since that folder may hold all of gdbridge's dependencies.
"""

import os
import sys

_HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != _HERE]


def load_package() -> None:
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("gdbridge", os.path.normpath(os.path.join(_HERE, "../../../__init__.py")))
    assert spec and spec.loader
    sys.modules["gdbridge"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["gdbridge"])


def main() -> None:
    import queue
    import threading
    from pathlib import Path

    from gdbridge.languages.python.worker.calls import answer

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    sys.dont_write_bytecode = True
    pending: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in requests:
            pending.put(line.rstrip(b"\r\n"))
        os._exit(0)  # gdbridge is gone: even an endless loop must end

    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer(Path(os.fsdecode(pending.get())))
        replies.write(b"gdbridge done\n")


load_package()
main()
