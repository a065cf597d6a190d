"""The part that each array plays in a call that plots: which is the x of a curve, and which way that curve runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdbridge.model.value import Array, Value

_APART = 1e-6  # of a coordinate's size; ends that are closer may be one point but for rounding


class Coordinate(NamedTuple):
    is_x: bool = False
    direction: int = 0  # 1 if its curve runs left to right or else upwards, -1 if the other way, 0 if neither


def coordinates(values: Sequence[Value]) -> Iterator[tuple[int, Coordinate]]:
    """Yield the place of each array among a call's arguments, with its part. In plot(x, y, t, z), x and t are x's."""
    arrays = {i: v.squeeze() for i, v in enumerate(values) if isinstance(v, np.ndarray) and v.size > 1}
    are_curves = all(array.ndim == 1 and array.dtype == float for array in arrays.values())
    last = Coordinate()
    for i, array in arrays.items():
        after, before = arrays.get(i + 1), arrays.get(i - 1)
        if not last.is_x and after is not None and (array.ndim == 1 or array.shape == after.shape):
            last = Coordinate(True, (_direction(array) or _direction(after)) if are_curves else 0)
        else:
            last = Coordinate(False, last.direction * (before is not None))
        yield i, last


def without_grid(values: Sequence[Value]) -> list[Value]:
    """Return a call's arguments with a surface's X and Y as vectors, if they only repeat those as meshgrid does."""
    match values:
        case [np.ndarray() as x, np.ndarray() as y, np.ndarray() as z, *rest] if x.shape == y.shape == z.shape:
            if x.ndim == 2 and min(x.shape) > 1 and np.all(x == x[:1]) and np.all(y == y[:, :1]):
                return [x[:1], y[:, :1], z, *rest]
    return list(values)


def is_even(value: Value) -> bool:
    """Return whether an array's elements are evenly spaced."""
    gaps: Array = np.diff(np.ravel(value)) if isinstance(value, np.ndarray) and value.dtype != object else np.zeros(0)
    return gaps.size > 1 and bool(np.allclose(gaps, gaps[0], rtol=1e-6, atol=0))


def numbers_points(x: Value) -> bool:
    """Return whether an x only numbers the points of its curve, from 0 or from 1."""
    return isinstance(x, np.ndarray) and any(np.array_equal(x.ravel(), np.arange(x.size) + first) for first in (0, 1))


@np.errstate(all="ignore")
def _direction(array: Array) -> int:
    rise = array[-1] - array[0]
    return int(np.sign(rise)) if abs(rise) > _APART * np.abs(array).max() else 0
