"""Recognising a recorded value among those of the other side, whole or number by number."""

from collections.abc import Collection, Iterable
from typing import TypeAlias

import numpy as np

from gdbridge.model.value import Array

Numbers: TypeAlias = frozenset[float]
Key: TypeAlias = tuple[int, bytes]

_RELATIVE = 1e-9
_CANCELLED = 1e-13  # of the largest operand: what rounding can leave of a difference
_ROUND_LIMIT = 1000
_SEVERAL = 3
_BITS = 28  # of an array's largest number, that its key holds


def telling(arrays: Iterable[Array]) -> Numbers:
    """Return the numbers that would not turn up by chance, as small whole numbers and halves do.

    Signs are dropped, since right programs often differ in them on the way. NaN counts as Inf.
    """
    found: set[float] = set()
    for array in arrays:
        flat = array.ravel().tolist() if array.dtype.kind == "f" else _real(array).tolist()
        found.update(
            abs(x) if x == x else np.inf for x in flat if not (-_ROUND_LIMIT < x < _ROUND_LIMIT and x * 4 % 1 == 0)
        )
    return frozenset(found)


def is_telling(array: Array) -> bool:
    """Return whether an array would not turn up by chance: it has a telling number, or several round ones."""
    return (
        bool(telling([array.ravel()[:_SEVERAL]]))
        or np.unique(array[array != 0]).size >= _SEVERAL
        or bool(telling([array]))
    )


def is_rare(numbers: Numbers) -> bool:
    """Return whether telling numbers are too many or too long to come about in two ways, as 0.35 easily does."""
    return len(numbers) >= _SEVERAL or any(float(f"{x:.4g}") != float(f"{x:.12g}") for x in numbers)


def _real(array: Array) -> Array:
    return np.concatenate([array.real.ravel(), array.imag.ravel()]).astype(float)


def key_of(array: Array) -> Key:
    """Return what two arrays share if they hold the same numbers in the same places.

    Rounding, a transposition, and zeros at the end that are room for more, make no difference.
    """
    if array.size == 1 and array.dtype.kind == "f":
        return 0, f"{array.item() + 0:.9g}".encode()
    if array.dtype.kind == "c":
        array = array.real + np.e * array.imag
    array = np.atleast_2d(np.nan_to_num(array, nan=1e300, posinf=1e300, neginf=-1e300))
    # The factor keeps round numbers away from the edge between two powers of two.
    power = int(np.frexp(np.abs(array).max(initial=0) * 0.9137)[1])
    whole = np.rint(np.ldexp(array, _BITS - power)).astype(np.int32)
    rows, columns = whole.nonzero()
    if not (rows.any() or columns.any()):
        return key_of(array[:1, :1].astype(float) if array.size else np.zeros(1))
    whole = whole[: rows.max() + 1, : columns.max() + 1]
    return power, min(b"%d %b" % (len(each), each.tobytes()) for each in (whole, whole.T))


class Pool:
    """Numbers that can be searched for one that is equal but for rounding."""

    def __init__(self, numbers: Collection[float]) -> None:
        self.sorted = np.array(sorted({0.0, *numbers}))

    @np.errstate(invalid="ignore")
    def lacking(self, numbers: Numbers, scale: float) -> Numbers:
        """Return those of the numbers that are not here. They were computed from operands up to `scale`."""
        wanted = np.fromiter(numbers, float, len(numbers))
        after = np.searchsorted(self.sorted, wanted).clip(max=len(self.sorted) - 1)
        low, high = self.sorted[(after - 1).clip(0)], self.sorted[after]
        gaps = [
            wanted - low,
            np.abs(high - wanted),
            np.where(wanted < _ROUND_LIMIT, np.abs(wanted - np.rint(wanted)), np.inf),
        ]
        is_here = (high == wanted) | (
            np.minimum.reduce(gaps) <= _RELATIVE * np.nan_to_num(wanted, posinf=0) + _CANCELLED * scale
        )
        return frozenset(wanted[~is_here].tolist())
