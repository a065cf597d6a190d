"""The worker's pipes to gdbridge. They take the place of its standard streams, which the user's code cannot reach."""

from __future__ import annotations

import os
import queue
import threading
from functools import cache
from typing import Any

from gdbridge.execution import wire


class Channel:
    def __init__(self) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._lock = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for line in self._incoming:
            self._lines.put(line.rstrip(b"\r\n"))
        os._exit(0)  # gdbridge is gone: even an endless loop must end

    def receive(self) -> bytes:
        return self._lines.get()

    def send(self, line: bytes) -> None:
        self._outgoing.write(line + b"\n")
        self._outgoing.flush()

    def call(self, code: str, arguments: list[Any]) -> tuple[Any, str | None]:
        """Have Octave call one of the request's functions. Return its value, and any translation into Python."""
        with self._lock:
            self.send(b"gdbridge call " + wire.as_line((code, *arguments)))
            answer: Any = wire.from_line(self.receive())
        if isinstance(answer, str):
            raise ValueError(answer)
        return answer[0], answer[1]


@cache
def channel() -> Channel:
    return Channel()
