"""The functions that Python code gets as inputs. Octave works out their values, through gdbridge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

_AGREEMENT = 1e-13  # relative


def _scalar(value: Any) -> Any:
    if value.size != 1:
        raise ValueError("a matrix operation is left to Octave")
    return value


def _product(a: Any, b: Any) -> Any:
    return a * b if a.size == 1 or b.size == 1 else a @ b


def _joined(rows: list[list[Any]]) -> Any:
    return np.block(rows) if any(entry.ndim for row in rows for entry in row) else np.array(rows, ndmin=2)


_TRANSLATION_NAMES = {"np": np, "scalar": _scalar, "product": _product, "joined": _joined}


class OctaveFunction:
    """A callable for one function. `ask` has Octave call it, and returns the value with any translation into Python.

    The translation is quicker. It is used for arguments of the sizes on which it has agreed with Octave, and only
    for the calls in which it meets no overflow and no invalid value.
    """

    def __init__(self, ask: Callable[[list[Any]], tuple[Any, str | None]]) -> None:
        self._ask = ask
        self._translation: Any = None
        self._agrees: dict[tuple[Any, ...], bool] = {}

    def __call__(self, *given: Any) -> Any:
        arrays: list[Any] = [np.float64(x) if isinstance(x, (float, int)) else _as_doubles(x) for x in given]
        columns = [array[:, None] if array.ndim == 1 else array for array in arrays]
        sizes = tuple((array.shape, array.dtype.kind) for array in arrays)
        value = self._quickly(columns) if self._agrees.get(sizes) else None
        if value is None:
            try:
                value = self._by_octave(columns, sizes)
            except ValueError:
                if not any(array.ndim == 1 for array in arrays):
                    raise
                value = self._ask([np.atleast_2d(array) for array in arrays])[0]  # it may want rows
        return _shaped(value, arrays)

    def _by_octave(self, arguments: list[Any], sizes: tuple[Any, ...]) -> Any:
        value, source = self._ask([np.asarray(argument) for argument in arguments])
        if source and sizes not in self._agrees and all(np.isrealobj(argument) for argument in arguments):
            self._translation = self._translation or eval(source, dict(_TRANSLATION_NAMES))
            if (quick := self._quickly(arguments)) is not None:
                is_alike = np.atleast_2d(quick).shape == np.shape(value)
                self._agrees[sizes] = is_alike and np.allclose(quick, value, rtol=_AGREEMENT, atol=0)
        return value

    def _quickly(self, arguments: list[Any]) -> Any:
        try:
            with np.errstate(all="raise", under="ignore"):
                return self._translation(*arguments)
        except (ArithmeticError, ValueError, IndexError, TypeError):
            return None


def _as_doubles(value: Any) -> Any:
    return np.asarray(value, complex if np.iscomplexobj(value) else float)[()]


def _shaped(value: Any, arguments: list[Any]) -> Any:
    """Return a value as Python code expects it: a number, or a 1-D array unless the code passes 2-D ones."""
    if isinstance(value, tuple):
        return tuple(_shaped(entry, arguments) for entry in value)
    if not isinstance(value, np.ndarray):
        return value
    if value.size == 1:
        return value.reshape(max((a.shape for a in arguments if a.size == 1), key=len, default=()))[()].copy()
    return (value.squeeze() if all(argument.ndim < 2 for argument in arguments) else value).copy()
