"""The grid of a sweep: `--vary` options as axes, and its points as cases or as whole columns."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution.execute import Batch
from gdbridge.exercise.cases import given_inputs
from gdbridge.exercise.inputs import as_value
from gdbridge.judge.wording import shape_in_words
from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.case import Case
from gdbridge.model.value import Array, Value

CASE_LIMIT = 1_000_000_000
_TARGET = re.compile(r"(\w+)\s*(\([\d\s,]+\)|(?:\[[-\d\s,]+\])+)?")


@dataclass(frozen=True, eq=False)
class GridAxis:
    """One `--vary` option: the element of an input that it varies, and the values that it takes."""

    label: str  # as the user wrote it
    input: str
    element: tuple[int, int]
    values: Array  # ascending


def axis_values(label: str, given: object) -> Array:
    """Return the distinct values of a `--vary` option in ascending order. They must be finite and real."""
    try:
        values = as_value(label, given)
    except GdbridgeError as error:
        raise GdbridgeError(f"{error} --vary takes values such as 0:0.1:1 or [0.1 0.2].") from None
    if not isinstance(values, np.ndarray) or np.iscomplexobj(values) or not np.isfinite(values).all():
        raise GdbridgeError(f"--vary {label} takes finite real numbers, as in 0:0.1:1 or [1 2 5]; got {given!r:.80}.")
    if not values.size:
        raise GdbridgeError(f"--vary {label}={given} holds no values. A range is START:STEP:STOP, as in 0:0.1:1.")
    return np.unique(values)


def read_axis(label: str, values: Array, inputs: Mapping[str, Value], aliases: Mapping[str, str]) -> GridAxis:
    """Return the axis for the input or element that `label` names.

    `theta[0]` counts from 0, as in Python, and `theta(1)` counts from 1, as in Octave.
    """
    target = _TARGET.fullmatch(label)
    subscripts = re.findall(r"-?\d+", target[2] or "") if target else []
    if not target or (target[2] and not subscripts):
        raise GdbridgeError(f"--vary {label}: name an input or one element, as in alpha, theta[0] or theta(1).")
    (name,) = given_inputs({aliases.get(target[1], target[1]): 0}, list(inputs))
    value = inputs[name]
    if not isinstance(value, np.ndarray) or value.ndim > 2 or value.dtype not in (np.float64, np.complex128):
        raise GdbridgeError(f"--vary {label}: {name} is {as_text(value):.80}, and only numbers can be varied.")
    first = int("(" in label)
    index = [int(subscript) - first for subscript in subscripts]
    shape = [(), (value.size,), value.shape][min(len(index), 2)]
    needed = sum(size > 1 for size in value.shape)
    in_range = all((0 if first else -size) <= i < size for i, size in zip(index, shape, strict=False))
    if not (needed <= len(index) <= 2 and in_range):
        last = value.shape if needed == 2 else (value.size,)
        raise GdbridgeError(
            f"--vary {label}: {name} is {shape_in_words(value.squeeze())}. Name one element, up to"
            f" {target[1]}[{','.join(str(size - 1) for size in last)}] counting from 0, or"
            f" {target[1]}({','.join(map(str, last))}) counting from 1."
        )
    row, column = np.unravel_index(np.arange(value.size).reshape(shape)[tuple(index)], value.shape)
    return GridAxis(label, name, (int(row), int(column)), values)


@dataclass(frozen=True, eq=False)
class Grid:
    """Every combination of the axes' values, applied to a base case.

    A point is a number, counted with the last axis changing fastest. Its inputs are made only when they are asked for.
    """

    base: Case
    axes: Sequence[GridAxis]

    def __post_init__(self) -> None:
        seen: dict[object, GridAxis] = {}
        for axis in self.axes:
            if (other := seen.setdefault((axis.input, axis.element), axis)) is not axis:
                raise GdbridgeError(f"--vary {other.label} and --vary {axis.label} name the same number. Drop one.")
        if self.size > CASE_LIMIT:
            raise GdbridgeError(f"The grid has {self.size:,} cases, and the limit is {CASE_LIMIT:,}. Take wider steps.")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.values) for axis in self.axes)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def positions(self, points: Array) -> tuple[Array, ...]:
        """Return, for each axis, the index of each point's value on it."""
        return np.unravel_index(points, self.shape)

    def varied(self, points: Array) -> dict[str, Array]:
        """Return the inputs that vary at these points, as (cases, rows, columns) arrays."""
        names = {axis.input for axis in self.axes}
        columns = {name: np.repeat(np.asarray(self.base.inputs[name])[None], len(points), axis=0) for name in names}
        for axis, position in zip(self.axes, self.positions(points), strict=True):
            columns[axis.input][:, *axis.element] = axis.values[position]
        return columns

    def batch(self, points: Array) -> Batch:
        """Return all the inputs at these points, in the form that is sent to a worker."""
        shared: Batch = {name: [value] for name, value in self.base.inputs.items()}
        varied = {n: list(v) if np.iscomplexobj(v) else v for n, v in self.varied(points).items()}
        return {**shared, **varied}

    def name(self, point: int) -> str:
        places = zip(self.axes, np.unravel_index(point, self.shape), strict=True)
        return ", ".join(f"{axis.label}={shown(axis, i)}" for axis, i in places)

    def cases(self, points: Iterable[int]) -> list[Case]:
        listed = np.fromiter(points, np.int64)
        varied = self.varied(listed)
        return [
            Case(self.name(point), {**self.base.inputs, **{name: column[i] for name, column in varied.items()}})
            for i, point in enumerate(listed)
        ]


def shown(axis: GridAxis, position: int | np.integer) -> str:
    """Format an axis's value without rounding error. A range can give 0.30000000000000004 for 0.3 or 5.6e-17 for 0."""
    value, around = axis.values[position], axis.values[max(0, position - 1) : position + 2]
    is_residue = around[0] < 0 < around[-1] and abs(value) < 1e-12 * min(-around[0], around[-1])
    return f"{0 if is_residue else value + 0:.14g}"


def scattered(points: Array, count: int) -> Array:
    """Return up to `count` of the points, spread over the grid.

    The choice from a whole set is always among the choices from its parts, so it can be made chunk by chunk.
    """
    return np.sort(points[np.argsort(points * 0.6180339887498949 % 1)[:count]])
