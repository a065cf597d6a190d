"""Serve requests named on standard input until it closes."""

import os
import queue
import sys
import threading
from pathlib import Path

from gdbridge.languages.python.worker.calls import answer


def main() -> None:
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


main()
