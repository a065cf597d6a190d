"""Converting between gdbridge's values and what Python code takes and returns."""

from __future__ import annotations

import contextlib
import inspect
import numbers
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np

from gdbridge.execution import wire
from gdbridge.languages.python.worker import placeholders
from gdbridge.languages.python.worker.channel import channel
from gdbridge.languages.python.worker.functions import OctaveFunction
from gdbridge.model.value import EXACT_LIMIT, Array, Formula, Opaque, Sampled, Sparse, Value, is_whole

_SHAPES: dict[str, Any] = {"flat": -1, "column": (-1, 1), "row": (1, -1)}
_DEPTH_LIMIT = 50
_DENSE_LIMIT = 1_000_000  # elements; a larger sparse matrix stays sparse
_ITERATOR_LIMIT = 10_000_000


def argument_maker(column: wire.Column, shape: str, container: str) -> Callable[[int], Any]:
    """Return a function that gives a fresh copy of a case's value, in the form that the code wants."""
    if len(column) == 1 and container == "array":  # shared by all cases, so read once
        value = _argument(column[0], shape, container)
        if isinstance(value, np.ndarray):
            return lambda _: value.copy()
        if not isinstance(column[0], (tuple, Mapping, Sparse)):
            return lambda _: value
    return lambda case: _argument(column[case], shape, container)


def _argument(value: Value, shape: str, container: str) -> Any:
    if isinstance(value, np.ndarray):
        if shape in ("float", "int") and value.size == 1:
            number = value.item()
            return int(number) if shape == "int" and isinstance(number, float) and number.is_integer() else number
        return _contained(value.reshape(_SHAPES.get(shape, value.shape)).copy(), container)
    if isinstance(value, Formula):
        return _function(value.code)
    if isinstance(value, Sparse):
        from scipy.sparse import csr_array

        return csr_array((value.numbers, np.unravel_index(value.places, value.shape, order="F")), value.shape)
    if isinstance(value, tuple):
        return [_entry(entry, shape, container) for entry in value]
    if isinstance(value, Mapping):
        return _Record({name: _entry(entry, shape, container) for name, entry in value.items()})
    return value


@lru_cache(maxsize=1024)
def _function(code: str) -> OctaveFunction:
    return OctaveFunction(partial(channel().call, code))


def _entry(value: Value, shape: str, container: str) -> Any:
    """Return an entry of a list or dict: numbers as floats or ints, as `shape` says, and vectors 1-D."""
    if isinstance(value, np.ndarray) and value.size != 1:
        shape = "flat" if value.ndim == 2 and min(value.shape) <= 1 else "given"
    return _argument(value, shape, container)


class _Record(dict[str, Any]):
    """A struct, whose fields Python code may read as keys or as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the struct has no field {name}")
        return self[name]

    __setattr__ = dict.__setitem__


def _contained(array: Array, container: str) -> Any:
    if container == "list":
        return array.tolist()
    if container == "integers" and array.dtype == np.float64 and is_whole(array):
        return array.astype(np.int64)
    if container == "matrix" and array.ndim <= 2:
        return np.matrix(array)
    if container == "frame" and array.ndim <= 2:
        import pandas

        return pandas.Series(array) if array.ndim == 1 else pandas.DataFrame(array)
    return array


def as_numbers(value: Any) -> Array | None:
    """Return a value as an array, if it is one of numbers in any form. The array may be the value itself."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    if isinstance(value, float):
        return np.array(value)
    if value is None or isinstance(value, (str, bytes, Mapping, ModuleType)) or hasattr(value, "tocoo"):
        return None
    try:
        if isinstance(value, (list, tuple)) and value and any(getattr(value[i], "ndim", 0) for i in (0, -1)):
            value = [np.asarray(entry).squeeze() for entry in value]  # a history of columns or 1x1 matrices
        array = np.ma.filled(value.astype(float), np.nan) if isinstance(value, np.ma.MaskedArray) else np.asarray(value)
        if array.dtype.kind not in "biufcO" or (array.dtype == object and not all(map(_is_number, array.flat))):
            return None
        is_integer = array.dtype.kind in "iu" or (array.dtype == object and all(isinstance(x, int) for x in array.flat))
        if is_integer and array.size and not -EXACT_LIMIT < int(array.min()) <= int(array.max()) < EXACT_LIMIT:
            return array.astype(object)
        is_complex = array.dtype.kind == "c" or (
            array.dtype == object and any(isinstance(x, complex) for x in array.flat)
        )
        return array.astype(np.complex128 if is_complex else np.float64)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Number) or (hasattr(type(value), "__float__") and np.ndim(value) == 0)


def as_value(value: Any, depth: int = 0, consume: bool = True, points: Array | None = None) -> Value:
    """Return a copy of any Python value as a tree. Unless `consume`, an iterator is left as it is.

    A function is called at the `points`, if there are any.
    """

    def entries(values: Any) -> tuple[Value, ...]:
        return tuple(as_value(entry, depth + 1, consume, points) for entry in values)

    if isinstance(value, placeholders.Placeholder) or (isinstance(value, str) and placeholders.TEXT in value):
        return Opaque(placeholders.WHAT)
    if value is None or isinstance(value, str):
        return value and str(value)
    if depth > _DEPTH_LIMIT:
        raise RecursionError(f"a result is nested more than {_DEPTH_LIMIT} deep, or holds itself")
    if (array := as_numbers(value)) is not None:
        return array.copy() if array is value else array
    if callable(value) and points is not None:
        return _sampled(value, points)
    if isinstance(value, ModuleType) or callable(value):
        return Opaque("a function" if callable(value) else "a module")
    if hasattr(value, "tocoo"):
        return _sparse(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "to_dict") and hasattr(value, "columns"):  # a frame that is not all numbers
        value = value.to_dict("list")
    if isinstance(value, Mapping):
        if value and list(value) in (list(range(len(value))), list(range(1, len(value) + 1))):
            return as_value(list(value.values()), depth + 1, consume, points)
        return dict(zip(map(str, value), entries(value.values())))
    if isinstance(value, (list, tuple)):
        return entries(value)
    if isinstance(value, (set, frozenset)):
        return as_value(sorted(value, key=lambda x: (isinstance(x, str), x if _is_number(x) else str(x))), depth + 1)
    if hasattr(value, "tolist") and hasattr(value, "dtype"):
        return as_value(value.tolist(), depth + 1, consume, points)
    if isinstance(value, Iterator) and consume and not hasattr(value, "read"):
        return as_value(list(islice(value, _ITERATOR_LIMIT)), depth + 1)
    fields = getattr(value, "__dataclass_fields__", None) or getattr(value, "__dict__", ())
    if public := [name for name in fields if not name.startswith("_")]:
        return dict(zip(public, entries(getattr(value, name) for name in public)))
    return Opaque(f"an object of class {type(value).__name__}")


def _sampled(function: Any, points: Array) -> Sampled:
    """Return a function's values at the points. A further argument takes the points one further on."""
    count = 1
    with contextlib.suppress(TypeError, ValueError):  # a built-in function does not say
        inner = function.pyfunc if isinstance(function, np.vectorize) else function
        parameters = inspect.signature(inner).parameters.values()
        count = sum(each.default is each.empty and each.kind <= each.VAR_POSITIONAL for each in parameters)
    values: list[Value] = [None] * len(points)
    for k in range(len(points)):
        given = points.take(range(k, k + count), mode="wrap")
        for arguments in (given, given[:, None]):  # it may take only arrays
            with contextlib.suppress(Exception):
                values[k] = as_value(function(*arguments))
                break
    return Sampled(points, tuple(values))


def _sparse(matrix: Any) -> Value:
    if np.prod(matrix.shape, dtype=float) <= _DENSE_LIMIT:
        return as_numbers(matrix.toarray())
    stored = matrix.tocsc(copy=True)
    stored.sum_duplicates()
    columns = np.repeat(np.arange(stored.shape[1], dtype=np.int64), np.diff(stored.indptr))
    numbers = stored.data.astype(np.complex128 if stored.dtype.kind == "c" else np.float64)
    return Sparse(stored.shape, stored.indices + columns * stored.shape[0], numbers)


def named_outputs(returned: Any, names: list[str], points: Array | None) -> dict[str, Value]:
    """Return what a function returned as outputs, under the names that its return statement gives them."""
    several = isinstance(returned, tuple) or (isinstance(returned, list) and len(returned) == len(names) > 1)
    values = list(returned) if several and returned else [returned]
    if hasattr(returned, "_fields"):
        names = list(returned._fields)
    elif len(values) > len(names):
        names = [f"output {i + 1}" for i in range(len(values))]
    return {name: as_value(value, points=points) for name, value in zip(names, values)}
