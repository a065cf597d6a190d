"""The log of what each statement computes, in the form that gdbridge_record.m gives it."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.convert import as_numbers
from gdbridge.model.value import Array, Value

_NOTHING = np.zeros(0)


class Enough(BaseException):
    """Ends a run whose log is full. It is no Exception, so that the code cannot catch it by accident."""


def variable(name: str, local: Mapping[str, Any], outer: Mapping[str, Any]) -> Any:
    """Return a variable, or None if it is unset. It may be an attribute, such as `self.w`."""
    if name in local:
        return local[name]
    return getattr(local.get("self"), name[5:], None) if name.startswith("self.") else outer.get(name)


class Records:
    """Its limits are on the values logged, the numbers in one value, and the numbers in all."""

    def __init__(self, value_limit: int, size_limit: int, number_limit: int) -> None:
        self._marks: list[int] = []
        self._values: list[Value] = []
        self._value_limit, self._size_limit, self._room = value_limit, size_limit, number_limit

    def items(self) -> tuple[Value, ...]:
        return np.array(self._marks, float), tuple(self._values)

    def value(self, mark: int, value: Any) -> Any:
        if len(self._marks) >= self._value_limit or self._room < 0:
            raise Enough
        numbers = _numbers(value)
        numbers = numbers.copy() if numbers.size <= self._size_limit else _NOTHING
        self._room -= numbers.size
        self._marks.append(mark)
        self._values.append(numbers)
        return value

    def variable(self, mark: int, name: str) -> None:
        frame = sys._getframe(1)
        self.value(mark, variable(name, frame.f_locals, frame.f_globals))

    def outcome(self, mark: int, condition: Any) -> Any:
        return self.value(mark, bool(condition))

    def length(self, mark: int, values: Any) -> Any:
        self.value(mark, len(values) if isinstance(values, Sized) else None)
        return values


def _numbers(value: Any, depth: int = 0) -> Array:
    """Return a value as an array. Of a tuple or a dict, that is the numbers of its entries in a row."""
    numbers = None if isinstance(value, (tuple, range)) else as_numbers(value)
    if numbers is not None:
        if numbers.dtype == object:  # whole numbers that a double cannot hold
            numbers = numbers.astype(float) if max(map(abs, numbers.flat)) < 1e300 else _NOTHING
        return numbers if numbers.ndim <= 2 else numbers.ravel("F")
    if depth > 2 or not isinstance(value, (tuple, list, dict)) or len(value) > 1000:
        return _NOTHING
    entries = value.values() if isinstance(value, dict) else value
    return np.concatenate([_NOTHING, *(_numbers(entry, depth + 1).ravel("F") for entry in entries)])
