"""Streaming the grid through every core, in chunks of about a second and a few megabytes."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.execution.processes import core_count
from gdbridge.execution.session import Session
from gdbridge.judge.comparison import Comparison
from gdbridge.model.value import Array
from gdbridge.sweep.chunks import ChunkOutcome, judge_chunk
from gdbridge.sweep.grid import Grid

_FIRST_CHUNK = 64  # cases
_CHUNK_SECONDS = 1.0
_CHUNK_NUMBERS = 1_500_000
_WORTH_A_WORKER = 1.5  # seconds of work that must be left for each worker, since adding one starts two processes


class _Queue:
    """The points that are still to run. They are handed out in order, in chunks sized by how the last one went."""

    def __init__(self, grid: Grid, timeout: float, pace: float) -> None:
        self.end = grid.size
        self.timeout = timeout
        self.input_numbers = sum(column.size for column in grid.varied(np.zeros(1, int)).values())
        self.pace = pace  # seconds a case
        self.chunk = self._fitting(_FIRST_CHUNK, grid.base.size)
        self.next = 0
        self.lock = threading.Lock()

    def _fitting(self, most: int, numbers: float) -> int:
        """Return the largest chunk size, up to `most`, that stays within the limits on time and on numbers sent."""
        seconds = min(_CHUNK_SECONDS, self.timeout / 10)
        return max(1, int(min(most, seconds / self.pace, _CHUNK_NUMBERS / (numbers + self.input_numbers))))

    def take(self) -> Array:
        with self.lock:
            start, self.next = self.next, max(self.next, min(self.end, self.next + self.chunk))
            return np.arange(start, self.next)

    def end_at(self, point: int) -> None:
        with self.lock:
            self.end = min(self.end, point)

    def learn(self, outcome: ChunkOutcome) -> None:
        """Update the time per case and the chunk size from a finished chunk."""
        count = len(outcome.points)
        self.pace = max(outcome.seconds / count, 1e-6)
        self.chunk = self._fitting(8 * count, outcome.numbers / count)

    def limit(self, count: int) -> float:
        """Return a chunk's time limit. A single case gets all of --timeout; a chunk that overruns is only split."""
        return self.timeout if count == 1 else min(self.timeout, 2 + 5 * count * self.pace)

    @property
    def seconds_left(self) -> float:
        return (self.end - self.next) * self.pace


def outcomes(comparison: Comparison, loaded: LoadedExercise | None, grid: Grid) -> Iterator[ChunkOutcome]:
    """Yield each chunk's outcome, in no fixed order. The grid ends at the first case that hangs or crashes."""
    pace = max(1e-6, *(side.seconds / len(comparison.cases) for side in comparison.sides))
    work = _Queue(grid, comparison.reference.options.timeout, pace)
    finished: queue.Queue[ChunkOutcome | BaseException | None] = queue.Queue()

    def run(worker: Comparison, points: Array) -> None:
        if points[0] >= work.end:
            return
        outcome = judge_chunk(worker, loaded, grid, points, work.limit(len(points)))
        if outcome.lost and len(points) > 1:
            for part in np.array_split(points, min(16, len(points))):
                run(worker, part)
            return
        if outcome.lost:
            work.end_at(points[0])
        else:
            work.learn(outcome)
        finished.put(outcome)

    def drive(worker: Comparison) -> None:
        try:
            while len(points := work.take()):
                run(worker, points)
            finished.put(None)
        except BaseException as error:
            finished.put(error)

    with contextlib.ExitStack() as stack:
        threading.Thread(target=drive, args=(comparison,), daemon=True).start()
        workers = running = 1
        try:
            while running:
                outcome = finished.get()
                if isinstance(outcome, BaseException):
                    raise outcome
                if outcome is None:
                    running -= 1
                    continue
                yield outcome
                while workers < min(core_count(), work.seconds_left / _WORTH_A_WORKER):
                    worker = _in_session(comparison, stack.enter_context(Session()))
                    threading.Thread(target=drive, args=(worker,), daemon=True).start()
                    workers, running = workers + 1, running + 1
        finally:
            work.end_at(0)


def _in_session(comparison: Comparison, session: Session) -> Comparison:
    reference, candidate = (replace(side, session=session) for side in comparison.sides)
    return replace(comparison, reference=reference, candidate=candidate)
