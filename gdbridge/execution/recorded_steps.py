"""Turning what a loop recorded into steps."""

from collections.abc import Mapping

import numpy as np

from gdbridge.languages.outline import Loop
from gdbridge.model.run import Series
from gdbridge.model.value import Array


def recorded_steps(loop: Loop, number: int, arrays: Mapping[str, Array]) -> tuple[dict[str, Series], str]:
    """Return the steps of one loop in a case's `step.` and `history.` items, and why, if there are none."""
    count = arrays.get(f"records.{number}", np.zeros(0))
    if not np.array_equal(arrays.get(f"entries.{number}", 0), [[1]]) or count.size != 1:
        return {}, "does not run its loop exactly once"
    records = int(np.clip(np.nan_to_num(count.real.item()), 0, 2**31))
    steps = {}
    for name in loop.recorded:
        if (table := arrays.get(f"step.{number}.{name}")) is not None and table.ndim == 2 and table.shape[1] <= records:
            # Before the first pass, a variable that is no state holds a placeholder at best.
            skip = int(name not in loop.state and table.shape[1] == records)
            steps[name] = Series(table.T[skip:], records - table.shape[1] + skip)
    passes = records - 1
    # A pass that leaves the loop before it changes anything is no step.
    if loop.leaves_early and steps and all(_ends_unchanged(series) for series in steps.values()):
        steps = {name: Series(series.rows[:-1], series.start) for name, series in steps.items()}
        passes -= 1
    for name in loop.histories:
        if (history := arrays.get(f"history.{number}.{name}")) is not None and (series := _as_series(history, passes)):
            steps[name] = series
    steps = {name: series for name, series in steps.items() if series.rows.size}
    return steps, "" if steps else "keeps no state that is numbers of one size, small enough to record"


def _ends_unchanged(series: Series) -> bool:
    return len(series.rows) > 1 and np.array_equal(series.rows[-1], series.rows[-2])


def _as_series(history: Array, passes: int) -> Series | None:
    """Return a history as steps: one entry a pass, perhaps the start before them, perhaps unused room after."""
    axes = sorted(range(history.ndim), key=lambda axis: history.shape[axis] not in (passes, passes + 1))
    for axis in axes if history.size else ():
        rows = np.moveaxis(history, axis, 0).reshape(history.shape[axis], -1, order="F")
        if len(rows) > passes + 1:
            used = np.flatnonzero(np.any((rows != 0) & ~np.isnan(rows), axis=1))
            rows = rows[: used[-1] + 1] if len(used) else rows
        if len(rows) in (passes, passes + 1):
            return Series(rows, passes + 1 - len(rows))
    return None
