"""Worked mode: the table revealed step by step, with the arithmetic of one step filled in."""

from dataclasses import dataclass, replace

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.course.landscape import Columns, Landscape, parameter_paths
from gdbridge.judge.wording import number
from gdbridge.model.result import Result, Steps
from gdbridge.model.run import Series
from gdbridge.model.value import Array
from gdbridge.names import meaning

_POINT_LIMIT = 6  # rows of the data that are written out


@dataclass(frozen=True, eq=False)
class WorkedValue:
    """A number worked out from the formula. `others` has the label and value of each side that disagrees with it."""

    value: float
    others: list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Working:
    """The arithmetic that gives row `step` of the table. At step 0 there is only the cost."""

    step: int
    alpha: float
    m: int
    before: Array
    rows: list[tuple[float, ...]]  # x, y, h, h - y and (h - y) x of the first points, at `before`
    sums: Array
    thetas: list[WorkedValue]
    residuals: Array  # h - y of the first points, after the step
    cost: WorkedValue


def figure(value: float) -> str:
    """Format a number for use inside a formula, with the table's digits but no trailing zeros."""
    text = number(value)
    return (text if "e" in text else text.rstrip("0").removesuffix(".")).replace("-", "−")


def up_to(result: Result, step: int) -> Result:
    """Return the result without the steps after this one."""

    def cut(series: Series) -> Series:
        return Series(series.rows[: max(0, step + 1 - series.start)], series.start)

    steps = {n: Steps(cut(s.reference), cut(s.candidate), s.allowed) for n, s in result.steps.items()}
    return replace(result, steps=steps)


def last_step(result: Result) -> int:
    return max((side.stop - 1 for s in result.steps.values() for side in (s.reference, s.candidate)), default=0)


def working(
    result: Result, landscape: Landscape, columns: Columns, alpha: float, guide: int, step: int
) -> Working | None:
    """Work out one step from the formulas, starting from the theta that side `guide` had before it.

    Return None if the model is not a straight line, or if that side has no such step.
    """
    paths = parameter_paths(result, columns)
    before = _row(paths[guide], max(step - 1, 0))
    if before is None or not landscape.is_line:
        return None
    costs = [s for name, s in result.steps.items() if meaning(name) == "cost"]

    def claim(value: float, sides: tuple[Series, ...], column: int) -> WorkedValue:
        rows = [(label, _row(series, step)) for label, series in zip(result.labels, sides, strict=False)]
        given = [(label, float(row[column].real)) for label, row in rows if row is not None]
        scale = np.abs(before).max() if sides is paths else landscape.cost(np.zeros(2)) * 1e-6
        return WorkedValue(
            value, [(label, v) for label, v in given if not close(np.array([v, scale]), np.array([value, scale]), 1e-7)]
        )

    with np.errstate(all="ignore"):
        x, y, m = landscape.X[:, 1], landscape.y, len(landscape.y)
        h = landscape.X @ before
        sums = landscape.X.T @ (h - y)
        after = before - alpha * sums / m if step else before
        residuals = landscape.X @ after - y
        rows = list(zip(*(column[:_POINT_LIMIT].tolist() for column in (x, y, h, h - y, (h - y) * x)), strict=True))
        thetas = [claim(float(value), paths, j) for j, value in enumerate(after)]
        cost = claim(
            float(residuals @ residuals / (2 * m)), (costs[0].reference, costs[0].candidate) if costs else (), 0
        )
    return Working(step, alpha, m, before, rows, sums, thetas, residuals[:_POINT_LIMIT], cost)


def _row(series: Series, step: int) -> Array | None:
    return series.rows[step - series.start] if series.start <= step < series.stop else None
