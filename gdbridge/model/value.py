"""Values: what programs take and give. A value is a tree whose leaves are numbers or text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from typing import TypeAlias

Array: TypeAlias = NDArray[Any]
EXACT_LIMIT = 2**53  # a double holds every whole number up to this
TYPES = {"double": "float64", "single": "float32", "logical": "bool"}  # Octave's classes, with NumPy's names
TYPES |= {name: name for bits in (8, 16, 32, 64) for name in (f"int{bits}", f"uint{bits}")}


@dataclass(frozen=True)
class Formula:
    """A function given as an input. `code` is the Octave that gives it to the variable `value`."""

    text: str
    code: str
    is_spelled: bool = True  # --set reads `text` as this function; otherwise `text` only describes it

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Sparse:
    """A sparse matrix. `places` count its stored elements down the columns, from 0, in ascending order."""

    shape: tuple[int, int]
    places: Array
    numbers: Array

    @classmethod
    def of(cls, full: Array) -> Sparse:
        flat = full.ravel(order="F")
        return cls((full.shape[0], full.shape[1]), np.flatnonzero(flat), flat[flat != 0])

    def full(self) -> Array:
        flat = np.zeros(self.shape[0] * self.shape[1], self.numbers.dtype)
        flat[self.places] = self.numbers
        return flat.reshape(self.shape, order="F")


@dataclass(frozen=True, eq=False)
class Sampled:
    """A function that was returned, as its value at each of some points. A value is empty where the call failed."""

    points: Array
    values: tuple[Value, ...]
    failure: str = ""  # the error of the first call that failed

    @property
    def always_fails(self) -> bool:
        return bool(self.failure) and all(map(is_empty, self.values))


class Polynomial(np.ndarray):
    """The coefficients of an np.poly1d, which stands for that vector and for a function alike."""


@dataclass(frozen=True)
class Opaque:
    """A value that cannot be compared. `what` describes it, as in "a function"."""

    what: str
    why: str = ""  # a sentence that says more


A_FUNCTION = Opaque("a function")


class Lookup(dict[str, Any]):
    """A containers.Map. Its keys are data, so they must be the very same on both sides, unlike the names of fields."""


class Shaped(tuple[Any, ...]):
    """An input that is a cell array, a struct array or a matrix of text, with the class and size that Octave gave it.

    It holds the entries of a vector, and the rows of anything else. Python code gets just those, as a list.
    """

    holder: str  # "cell", "struct" or "char"
    shape: tuple[int, ...]


def shaped(entries: Iterable[Value], holder: str, shape: tuple[int, ...]) -> Shaped:
    value = Shaped(entries)
    value.holder, value.shape = holder, shape
    return value


def from_rows(rows: Sequence[Sequence[Value]], holder: str, shape: tuple[int, ...]) -> Shaped:
    """Return a cell or struct array, given its rows. The pages of one with more dimensions stand side by side."""
    is_flat = 0 in shape or (len(shape) == 2 and 1 in shape)
    return shaped((entry for row in rows for entry in row) if is_flat else map(tuple, rows), holder, shape)


Value: TypeAlias = "Array | str | Formula | Sampled | Sparse | Opaque | tuple[Value, ...] | Mapping[str, Value] | None"
"""A tuple stands for a cell array, a struct array or a list, and a mapping for a struct or a dict.

Numbers among the inputs have at least two dimensions, as in Octave. Among the outputs they are doubles, or Python
integers in an object array where a double cannot hold them.
"""


def is_whole(array: Array) -> bool:
    """Return whether every element is a whole number."""
    return bool(np.isrealobj(array) and np.all(np.isfinite(array)) and np.all(array == np.round(array)))


def is_empty(value: Value) -> bool:
    """Return whether a value holds nothing, as [], '', {} and None do."""
    if isinstance(value, np.ndarray):
        return not value.size
    return value is None or (isinstance(value, (str, tuple, Mapping)) and not value)


def floats_in(value: Value) -> Iterator[Array]:
    """Yield each array of doubles in a value. Logicals and integer types are left out, since they do not round."""
    if isinstance(value, np.ndarray) and value.dtype in (np.float64, np.complex128):
        yield value
    elif isinstance(value, Sparse):
        yield value.numbers
    elif isinstance(value, (tuple, Mapping)):
        for entry in value.values() if isinstance(value, Mapping) else value:
            yield from floats_in(entry)


def formulas_in(value: object) -> Iterator[Formula]:
    """Yield each function in a value."""
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, (tuple, Mapping)):
        for entry in value.values() if isinstance(value, Mapping) else value:
            yield from formulas_in(entry)


def with_leaves(
    value: Value, change: Callable[[Any], Value], is_leaf: Callable[[Value], bool] = lambda _: False
) -> Value:
    """Return a value with `change` applied to all in it that is no list or record, or that `is_leaf` picks."""
    if isinstance(value, tuple) and not is_leaf(value):
        entries = (with_leaves(entry, change, is_leaf) for entry in value)
        return shaped(entries, value.holder, value.shape) if isinstance(value, Shaped) else tuple(entries)
    if isinstance(value, Mapping) and not is_leaf(value):
        return {name: with_leaves(entry, change, is_leaf) for name, entry in value.items()}
    return change(value)


def with_floats(value: Value, change: Callable[[Array], Array]) -> Value:
    """Return a value with `change` applied to each array that `floats_in` yields."""

    def changed(leaf: Value) -> Value:
        if isinstance(leaf, Sparse):
            return Sparse(leaf.shape, leaf.places, change(leaf.numbers))
        return next((change(array) for array in floats_in(leaf)), leaf)

    return with_leaves(value, changed)


def element_count(value: Value) -> int:
    """Return how many numbers a value holds."""
    if isinstance(value, (tuple, Mapping)):
        return sum(map(element_count, value.values() if isinstance(value, Mapping) else value))
    return value.numbers.size if isinstance(value, Sparse) else value.size if isinstance(value, np.ndarray) else 0
