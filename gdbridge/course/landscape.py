"""The cost surface of a least-squares problem, on which the figures of a descent are drawn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from gdbridge.model.result import Result
from gdbridge.model.run import Series
from gdbridge.model.value import Array, Value
from gdbridge.names import meaning
from gdbridge.svg import Axis, round_step

NAMES = ("θ₀", "θ₁")
_PARAMETER_LIMIT = 100
Window = tuple[Axis, Axis]
Columns = tuple[tuple[str, int], ...]  # each parameter's step variable, and its column there


@dataclass(frozen=True, eq=False)
class Landscape:
    """The least-squares cost J(theta) = |X theta - y|^2 / 2m for one data set."""

    X: Array
    y: Array

    @classmethod
    def of(cls, inputs: Mapping[str, Value]) -> "Landscape | None":
        """Return the cost for the data among these inputs, or None unless that data determines the parameters."""
        arrays = {meaning(n): v for n, v in inputs.items() if isinstance(v, np.ndarray) and np.isrealobj(v)}
        X, y = arrays.get("features"), arrays.get("targets")
        if (points := arrays.get("points")) is not None and points.shape[1] == 2:
            X, y = points[:, :1], points[:, 1]
        if (
            X is None
            or y is None
            or not all(((np.abs(a) < 1e40) & ((np.abs(a) > 1e-40) | (a == 0))).all() for a in (X, y))
        ):
            return None
        X = np.column_stack([np.ones(X.size), X.ravel()]) if X.size == y.size else X
        if len(X) != y.size or X.shape[1] > _PARAMETER_LIMIT or not X.any(axis=0).all():
            return None
        is_determined = np.linalg.matrix_rank(X / np.linalg.norm(X, axis=0), tol=1e-7) == X.shape[1]
        return cls(X, y.ravel()) if is_determined else None

    @property
    def size(self) -> int:
        """The number of parameters. The cost can be drawn only if there are two."""
        return int(self.X.shape[1])

    @cached_property
    def hessian(self) -> Array:
        return np.asarray(self.X.T @ self.X / len(self.y))

    @cached_property
    def minimum(self) -> Array:
        """The parameters at which the cost is least."""
        scale = np.linalg.norm(self.X, axis=0)
        return np.asarray(np.linalg.lstsq(self.X / scale, self.y)[0] / scale)

    @cached_property
    def least_cost(self) -> float:
        cost = float(np.mean((self.X @ self.minimum - self.y) ** 2) / 2)
        return cost if cost > 1e-26 * np.mean(self.y**2) else 0.0  # an exact fit, but for rounding

    @cached_property
    def alpha_limit(self) -> float:
        """The learning rate below which descent converges, which is 2 over the greatest curvature."""
        return float(2 / np.linalg.eigvalsh(self.hessian)[-1])

    @cached_property
    def is_line(self) -> bool:
        """Whether the model is a straight line, with an intercept and a slope."""
        return self.size == 2 and bool((self.X[:, 0] == 1).all())

    def cost(self, thetas: Array) -> Array:
        away = thetas - self.minimum
        return np.asarray(self.least_cost + ((away @ self.hessian) * away).sum(axis=-1) / 2)

    def window(self, start: Array) -> Window:
        """Return axes with round ends that include the start and the minimum.

        They are scaled so that each parameter changes J by about as much over its range.
        """
        steepness = np.sqrt(np.diag(self.hessian))
        reach = float((np.abs(start - self.minimum) * steepness).max())
        least = 1e-3 * float((np.abs(self.minimum) * steepness).max())
        reach = reach if reach > least else 1e3 * least or 1.0
        axes = []
        for name, middle, half in zip(NAMES, (start + self.minimum) / 2, 0.72 * reach / steepness, strict=True):
            unit = round_step(half / 2)
            low, high = unit * np.floor((middle - half) / unit), unit * np.ceil((middle + half) / unit)
            axes.append(Axis(name, float(f"{low:.12g}"), float(f"{high:.12g}")))
        return axes[0], axes[1]

    def descent_columns(self, result: Result) -> Columns | None:
        """Return the columns of the step table that descend this cost, or None.

        They are recognised by the first move of either side being parallel to the gradient.
        """
        for columns in parameter_columns(result, self.size):
            for path in parameter_paths(result, columns):
                if len(rows := path.rows) > 1 and np.isfinite(rows[:2]).all():
                    with np.errstate(all="ignore"):
                        move, slope = rows[1] - rows[0], self.hessian @ (rows[0] - self.minimum)
                        crossed = np.outer(move, slope)
                        if move.any() and np.abs(crossed - crossed.T).max() <= 1e-6 * np.abs(crossed).max():
                            return columns
        return None


def parameter_columns(result: Result, size: int) -> Iterator[Columns]:
    """Yield the sets of step-table columns that could be the parameters, likeliest first."""
    widths = {n: s.reference.rows.shape[1] for n, s in result.steps.items() if meaning(n) != "cost"}
    yield from (tuple((name, j) for j in range(size)) for name, width in widths.items() if width == size)
    scalars = [name for name, width in widths.items() if width == 1]
    yield from (((a, 0), (b, 0)) for a, b in permutations(scalars[:6], 2) if size == 2)


def parameter_paths(result: Result, columns: Columns) -> tuple[Series, Series]:
    """Return each side's parameters, over the steps that have them all."""

    def path(side: str) -> Series:
        parts = [(getattr(result.steps[name], side), column) for name, column in columns]
        start = max(series.start for series, _ in parts)
        stop = max(start, min(series.stop for series, _ in parts))
        return Series(np.column_stack([series.between(start, stop)[:, j].real for series, j in parts]), start)

    return path("reference"), path("candidate")
