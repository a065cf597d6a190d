"""The functions that Python code gets as inputs. Octave works out their values, through gdbridge."""

from __future__ import annotations

from collections.abc import Callable, Iterable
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
    are_numbers = all(type(entry) is np.float64 for row in rows for entry in row)
    return np.array(rows, ndmin=2) if are_numbers else np.block(rows)


_TRANSLATION_NAMES = {"np": np, "scalar": _scalar, "product": _product, "joined": _joined}


class OctaveFunction:
    """A callable for one function. `ask` has Octave call it, and returns the value with any translation into Python.

    The translation is quicker. It is used for arguments of the sizes on which it has agreed with Octave, and only
    for the calls in which it meets no overflow and no invalid value.
    """

    def __init__(self, ask: Callable[[list[Any]], tuple[Any, str | None]], takes_rows: bool = False) -> None:
        self._ask = ask
        self._added_axis = 0 if takes_rows else 1  # to a 1-D array; the other is tried if the call fails
        self._translation: Any = None
        self._agrees: dict[tuple[Any, ...], bool] = {}
        self._takes_numbers = -1  # how many, once the translation has agreed on plain numbers

    def __call__(self, *given: Any) -> Any:
        are_numbers = self._takes_numbers == len(given) and all(isinstance(x, float) for x in given)
        if are_numbers and (number := self._quickly(map(np.float64, given))) is not None:  # the usual, at once
            return number
        arrays: list[Any] = [np.float64(x) if isinstance(x, (float, int)) else _as_doubles(x) for x in given]
        turned = [np.expand_dims(array, self._added_axis) if array.ndim == 1 else array for array in arrays]
        sizes = tuple([(array.shape, array.dtype) for array in arrays])
        value = self._quickly(turned) if self._agrees.get(sizes) else None
        if value is None:
            try:
                value = self._by_octave(turned, sizes)
            except ValueError:
                if not any(array.ndim == 1 for array in arrays):
                    raise
                value = self._ask([np.atleast_2d(t.T if a.ndim == 1 else a) for t, a in zip(turned, arrays)])[0]
        return _shaped(value, arrays)

    def _by_octave(self, arguments: list[Any], sizes: tuple[Any, ...]) -> Any:
        value, source = self._ask([np.asarray(argument) for argument in arguments])
        if source and value is None:  # there is no Octave to hold the translation to
            self._translation = eval(source, dict(_TRANSLATION_NAMES))
            self._agrees[sizes] = True
            with np.errstate(all="ignore"):
                return self._translation(*arguments)
        if source and sizes not in self._agrees and all(np.isrealobj(argument) for argument in arguments):
            self._translation = self._translation or eval(source, dict(_TRANSLATION_NAMES))
            if (quick := self._quickly(arguments)) is not None:
                is_alike = np.atleast_2d(quick).shape == np.shape(value)
                self._agrees[sizes] = is_alike and np.allclose(quick, value, rtol=_AGREEMENT, atol=0)
                if self._agrees[sizes] and not any(np.ndim(each) for each in (quick, *arguments)):
                    self._takes_numbers = len(arguments)
        return value

    def _quickly(self, arguments: Iterable[Any]) -> Any:
        try:
            with np.errstate(divide="raise", over="raise", invalid="raise"):
                return self._translation(*arguments)
        except (ArithmeticError, ValueError, IndexError, TypeError):
            return None


def _as_doubles(value: Any) -> Any:
    array = np.asarray(value)
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)[()]


def _shaped(value: Any, arguments: list[Any]) -> Any:
    """Return a value as Python code expects it: a number, or a 1-D array unless the code passes 2-D ones."""
    if not isinstance(value, np.ndarray):
        return tuple(_shaped(entry, arguments) for entry in value) if isinstance(value, tuple) else value
    if value.size == 1:
        return value.reshape(max((a.shape for a in arguments if a.size == 1), key=len, default=()))[()].copy()
    return (value if max([0, *[argument.ndim for argument in arguments]]) > 1 else value.squeeze()).copy()
