"""What staged code calls, as `__gdbridge__`, during one case."""

from __future__ import annotations

import functools
import io
import math
import sys
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from gdbridge.languages.python.worker.convert import as_numbers
from gdbridge.languages.python.worker.prints import Prints
from gdbridge.languages.python.worker.records import Records, variable
from gdbridge.model.value import Array, Value

_TRACE_LIMIT = 20_000_000  # numbers of one variable, over all steps


def _round_away(number: float, digits: int = 0) -> float:
    number = np.asarray(number).item()  # Python 2 took an array of one element too
    return float(math.copysign(math.floor(abs(number) * 10**digits + 0.5), number) / 10**digits)


class _Recorded:
    """One variable's values, pass after pass. It is dropped once they stop being numbers of one size."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.width = 0

    def add(self, value: Any) -> bool:
        """Record a value, and return whether the variable can still be recorded."""
        numbers = _as_doubles(value)
        if numbers is None or not numbers.size:
            return not self.width  # it may be unset in the first passes
        self.width = self.width or numbers.size
        if numbers.size != self.width or numbers.dtype.kind == "c" or len(self.data) > 8 * _TRACE_LIMIT:
            return False
        self.data += numbers.tobytes("F")
        return True


class Hooks(io.TextIOBase):
    """The calls that staging puts into the code. It also serves as the case's standard output."""

    PYTHON2: ClassVar[dict[str, Any]] = {
        "xrange": range,
        "range": lambda *bounds: list(range(*bounds)),
        "map": lambda *arguments: list(map(*arguments)),
        "zip": lambda *arguments: list(zip(*arguments)),
        "filter": lambda *arguments: list(filter(*arguments)),
        "reduce": functools.reduce,
        "round": _round_away,
        "long": int,
        "unicode": str,
        "raw_input": lambda prompt="": input(prompt),
        "input": lambda prompt="": eval(input(prompt), sys._getframe(1).f_globals, sys._getframe(1).f_locals),
    }

    def __init__(self, answers: list[str], printed_limit: int) -> None:
        self.answers = iter(answers)
        self.replacements: dict[str, Any] = {}
        self.kept: dict[str, Value] = {}
        self.prints = Prints()
        self.random = False
        self.reached: dict[int, int] = {}  # a key for each branch that is entered
        self.shared_draws: Any = None
        self.driving: Any = None
        self.records: Records | None = None
        self.pieces: list[str] = []
        self._room = printed_limit
        self._recorded: dict[str, _Recorded] = {}
        self._records = 0
        self._last_values: tuple[Any, ...] = ("", "", "")

    def write(self, text: str) -> int:
        if self._room > 0:
            self.pieces.append(text[: self._room])
            self._room -= len(text)
        return len(text)

    def printed(self) -> str:
        return "".join(self.pieces).encode(errors="replace").decode()

    def enter(self, loop: int, names: tuple[str, ...]) -> None:
        self.kept[f"entries.{loop}"] = np.array(1.0 + (f"entries.{loop}" in self.kept))
        self._records = 0
        self._recorded = {name: _Recorded() for name in names}

    def record(self, local: Mapping[str, Any], outer: Mapping[str, Any]) -> None:
        self._records += 1
        for name, recorded in list(self._recorded.items()):
            if not recorded.add(variable(name, local, outer)):
                del self._recorded[name]

    def leave(self, loop: int, local: Mapping[str, Any], outer: Mapping[str, Any], histories: tuple[str, ...]) -> None:
        self.record(local, outer)
        self.kept[f"records.{loop}"] = np.array(float(self._records))
        for name, recorded in self._recorded.items():
            if recorded.width:
                self.kept[f"step.{loop}.{name}"] = np.frombuffer(recorded.data).reshape(-1, recorded.width).T
        self._recorded = {}
        for name in histories:
            if (history := _as_doubles(variable(name, local, outer))) is not None:
                self.kept[f"history.{loop}.{name}"] = history.copy()

    def given(self, name: str, value: Any) -> Any:
        """Return a script's starting value, or what replaces it, in the form that the script uses."""
        if name in self.replacements:
            value = _like(value, self.replacements[name])
        if isinstance(value, (float, int, list, np.ndarray)) and (numbers := _as_doubles(value)) is not None:
            self.kept[f"given.{name}"] = numbers.copy()
        return value

    def last_values(self, value: Any, depth: int = 1) -> tuple[Any, ...]:
        """Keep the value that ends a cell in the calling module's `_`, `__` and `___`, and return those three.

        As in IPython, None is not kept, and nothing is once the code has a variable of its own among them.
        """
        module, names = sys._getframe(depth).f_globals, ("_", "__", "___")
        current = tuple(module.get(name, last) for name, last in zip(names, self._last_values))
        if value is not None and all(a is b for a, b in zip(current, self._last_values)):
            current = self._last_values = (value, *current[:2])
        module.update(zip(names, current))
        return current

    def shown(self, value: Any, keeps: bool) -> list[Any]:
        """Return a list of the value that ends a notebook's cell, if it is data, or else an empty list."""
        if keeps:
            self.last_values(value, depth=2)
        return (
            [value]
            if isinstance(value, (int, float, tuple, list, dict))
            or type(value).__module__.startswith(("numpy", "pandas"))
            else []
        )

    def draws(self, function: Any) -> Any:
        """Return what is called in place of a function whose name is that of a way to draw random numbers."""
        if self.shared_draws:
            return self.shared_draws.shared(function)
        self.random |= type(getattr(function, "__self__", None)).__name__ in ("RandomState", "Generator", "Random")
        return function

    @staticmethod
    def divide(top: Any, bottom: Any, in_place: bool = False) -> Any:
        """Divide as Python 2's `/` does."""
        if all(isinstance(x, int) or np.asarray(x).dtype.kind in "iub" for x in (top, bottom)):
            return top // bottom
        if in_place:
            top /= bottom
            return top
        return top / bottom


def _as_doubles(value: Any) -> Array | None:
    numbers = as_numbers(value)
    return None if numbers is None or numbers.dtype == object else numbers


def _like(model: Any, value: Any) -> Any:
    old = as_numbers(model)
    if old is None or not isinstance(value, (np.ndarray, float)):
        return value
    array = np.asarray(value)
    if array.size == 1 and old.ndim == 0:
        number = array.item()
        return int(number) if isinstance(model, int) and number.is_integer() else number
    if min(array.shape, default=1) == 1 or array.ndim == 1:
        array = array.ravel() if old.ndim < 2 else array.reshape((1, -1) if len(old) == 1 else (-1, 1))
    if isinstance(model, (list, tuple)):
        return array.tolist()
    return np.matrix(array) if isinstance(model, np.matrix) else array
