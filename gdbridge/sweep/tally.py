"""The totals that are kept of a sweep: counts, where on the grid each verdict occurs, and a few examples."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from gdbridge.model.check import EXIT_STATUS, Verdict
from gdbridge.model.value import Array
from gdbridge.sweep.chunks import ChunkOutcome
from gdbridge.sweep.grid import Grid, GridAxis, scattered, shown

LISTED = 20  # example cases that are kept for each verdict
MAP_CELLS = 60  # the most cells along each side of a map
_RANGE_LIMIT = 4  # ranges that are listed for one axis


class Region:
    """A summary of where a set of cases lies on the grid, with their count and a few examples."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.count = 0
        self.examples = np.zeros(0, np.int64)
        self.reached = [np.zeros(size, bool) for size in grid.shape]

    def add(self, points: Array) -> None:
        self.count += len(points)
        self.examples = scattered(np.concatenate([self.examples, points]), LISTED)
        for reached, position in zip(self.reached, self.grid.positions(points), strict=True):
            reached[position] = True

    def in_words(self) -> str:
        """Describe the region, as in "all 40 cases with alpha from 0.7 to 1"."""
        if self.count == 1:
            return f"1 case, {self.grid.name(self.examples[0])}"
        enclosed = math.prod(int(reached.sum()) for reached in self.reached)
        narrowed = [(a, reached) for a, reached in zip(self.grid.axes, self.reached, strict=True) if not reached.all()]
        bounds = " and ".join(_ranges_in_words(axis, reached) for axis, reached in narrowed)
        share = f"all {enclosed:,}" if self.count == enclosed else f"{self.count:,} of the {enclosed:,}"
        return f"{share} cases" + (f" with {bounds}" if bounds else "")

    def as_data(self) -> dict[str, Any]:
        """Return the region's count, and its least and greatest value on each axis."""
        pairs = zip(self.grid.axes, self.reached, strict=True)
        return {"count": self.count, "bounds": {a.label: a.values[reached][[0, -1]].tolist() for a, reached in pairs}}


def _ranges_in_words(axis: GridAxis, reached: Array) -> str:
    """Describe the ranges of an axis's values that are reached."""
    edges = np.flatnonzero(np.diff(reached, prepend=False, append=False)).reshape(-1, 2) - [0, 1]
    if len(edges) > _RANGE_LIMIT:
        return (
            f"{axis.label} at {reached.sum():,} values from {shown(axis, edges[0, 0])} to {shown(axis, edges[-1, 1])}"
        )
    parts = [f"at {shown(axis, a)}" if a == b else f"from {shown(axis, a)} to {shown(axis, b)}" for a, b in edges]
    return f"{axis.label} {' or '.join(parts)}"


class Tally:
    """The running totals of a sweep."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.regions = {verdict: Region(grid) for verdict in EXIT_STATUS}
        self.diverging = Region(grid)
        self.worst: tuple[float, int] | None = None
        self.inferred = self.stepless = 0
        self.accepted: set[str] = set()
        self._sides = [min(size, MAP_CELLS) for size in grid.shape]
        varying = [i for i, size in enumerate(grid.shape) if size > 1] or [0]
        # For each view: the cases in a cell, those of them that do not match, and those that diverge.
        self._maps: dict[tuple[int, ...], Array] = {
            view: np.zeros((3, *(self._sides[i] for i in view))) for view in combinations(varying, min(2, len(varying)))
        }

    @property
    def counts(self) -> dict[Verdict, int]:
        return {verdict: region.count for verdict, region in self.regions.items()}

    @property
    def done(self) -> int:
        return sum(self.counts.values())

    def add(self, outcome: ChunkOutcome) -> None:
        for verdict, region in self.regions.items():
            region.add(outcome.points[outcome.verdicts == verdict])
        self.diverging.add(outcome.points[outcome.diverges])
        self.worst = min(filter(None, (self.worst, outcome.worst)), default=None)
        self.inferred += outcome.inferred
        self.stepless += outcome.stepless
        self.accepted |= outcome.accepted
        cells = [self._cells(i, position) for i, position in enumerate(self.grid.positions(outcome.points))]
        marks = np.array([np.ones(len(outcome.points)), outcome.verdicts != "match", outcome.diverges])
        for view, layers in self._maps.items():
            for layer, counted in zip(layers, marks, strict=True):
                np.add.at(layer, tuple(cells[i] for i in view), counted)

    def _cells(self, axis: int, positions: Array) -> Array:
        return np.asarray(positions * self._sides[axis] // self.grid.shape[axis])

    def map(self) -> dict[str, Any]:
        """Return the map over the one or two axes on which the failures, or else the divergence, stand out most."""
        shares = {view: layers[1:] / np.maximum(layers[0], 1) for view, layers in self._maps.items()}
        view = max(shares, key=lambda view: [round(float(layer.var()), 9) for layer in shares[view]])
        x, y = [*map(self._scale, view), None][:2]
        differ, diverge = (np.atleast_2d(layer.T).tolist() for layer in shares[view])
        return {"x": x, "y": y, "differ": differ, "diverge": diverge}

    def _scale(self, index: int) -> dict[str, Any]:
        axis = self.grid.axes[index]
        cells = self._cells(index, np.arange(len(axis.values)))
        return {"name": axis.label, "values": (np.bincount(cells, axis.values) / np.bincount(cells)).tolist()}
