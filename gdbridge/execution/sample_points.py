"""Choosing the points at which a returned function is compared: in and around the range of each input."""

from collections.abc import Iterable

import numpy as np

from gdbridge.model.value import Array, Value, floats_in

_INPUT_LIMIT = 4
# As shares of a range. They are uneven, so that they fall between evenly spaced nodes.
_SHARES = np.array([0.137, 0.521, 0.893, 0, 1, -0.211, 1.173])


@np.errstate(all="ignore")
def sample_points(inputs: Iterable[Value]) -> Array:
    """Return a row of points for one case. The range of a single number runs from 0."""
    arrays = [array.real[np.isfinite(array.real)] for array in floats_in(tuple(inputs))]
    arrays = sorted((array for array in arrays if array.size), key=lambda array: array.size == 1)[:_INPUT_LIMIT]
    ranges = [(a.min(), a.max()) if a.min() < a.max() else (0, a.max() or 1) for a in arrays] or [(0, 1)]
    points = [(1 - _SHARES) * low + _SHARES * high for low, high in ranges]
    return np.concatenate([*points, -points[0][:1]])[None]
