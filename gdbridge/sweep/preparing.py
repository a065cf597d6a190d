"""The pair and the grid of a sweep, with one correspondence that holds all over that grid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdbridge.comparing.targets import Pair, open_pair
from gdbridge.correspond.linking import both_plain
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.model.value import Array, is_whole
from gdbridge.options import Options
from gdbridge.sweep.grid import Grid, GridAxis, read_axis

_PROBES = 12  # points on which the correspondence is made


def prepare(
    session: Session, targets: Sequence[str | Path], values: Mapping[str, Array], options: Options
) -> tuple[Pair, Grid]:
    """Return the pair that the targets name, and the grid that `values` lay around its first case."""
    if len(targets) == 2:  # an input that is varied whole needs no --set
        firsts = {label: axis[0] for label, axis in values.items() if label.isidentifier()}
        options = replace(options, inputs=firsts | dict(options.inputs))
    pair = open_pair(session, targets, options, picks_first_case=True)
    base = pair.comparison.cases[0]
    aliases = {b.name: b.input for b in pair.comparison.reference.calling.bindings if b.axis is None}
    grid = Grid(base, [read_axis(label, axis, base.inputs, aliases) for label, axis in values.items()])
    for axis in grid.axes:
        _refuse_unfit(axis, pair)
    return replace(_linked_over(grid, pair), must_be_right=False), grid


def _refuse_unfit(axis: GridAxis, pair: Pair) -> None:
    if not any(axis.input in side.calling.taken for side in pair.comparison.sides):
        raise GdbridgeError(f"--vary {axis.label}: neither side takes {axis.input}, so nothing would change.")
    declared = pair.loaded.exercise.inputs.get(axis.input) if pair.loaded else None
    if declared and declared.whole and not is_whole(axis.values):
        raise GdbridgeError(f"--vary {axis.label}: {axis.input} takes whole numbers only. Use a range such as 1:30.")


def _linked_over(grid: Grid, pair: Pair) -> Pair:
    """Return the pair linked on points from all over the grid.

    One case can hide a wrong form of the inputs or a step variable, as a start at zero or a loop of no passes does.
    """
    drawn = np.random.default_rng(0).integers(grid.size, size=_PROBES)
    probes = grid.cases(np.unique([0, grid.size - 1, *drawn]))
    trials = both_plain([side.variant() for side in pair.comparison.sides], probes)
    # A point that hangs is for the sweep itself to find and name.
    if not any(run.fatal for runs in trials for run in runs):
        pair = pair.relinked(pair.comparison.sides, [grid.base, *probes])
    comparison = pair.comparison
    runs = comparison.runs(comparison.cases)
    for case, both in zip(comparison.cases, runs, strict=True):
        if any(run.random for run in both) and (result := comparison.judge([case])[0]).verdict == "error":
            raise GdbridgeError(result.message)
    if all(a.error or b.error for a, b in runs):  # nothing can be linked
        raise GdbridgeError(f"None of {len(runs)} trial cases runs. {comparison.judge([grid.base])[0].message}")
    return pair
