"""What a stand-in gives where only the real package could give the value.

A placeholder can be passed around and computed with, and all that comes of it is a placeholder too. It never turns into
a number, so it cannot decide a verdict: as a result it cannot be compared, and code that insists on its value fails.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

import numpy as np

TEXT = "<not known to gdbridge>"
WHAT = "a value that only a real plot or display could give"
_ZIPPED_LENGTH = 1000
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")


class NotKnown(TypeError):
    """The error for code that needs the value of a placeholder."""


class Placeholder:
    """An object of a package that is not run. It has every attribute and item, and takes every call."""

    def __init__(self, *_: Any, **__: Any) -> None:
        """Take any arguments, since the user's classes may derive from a placeholder."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._part()

    def _part(self, *_: Any, **__: Any) -> Placeholder:
        return Placeholder()

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self._part()

    __getitem__ = __setitem__ = __delitem__ = __enter__ = __call__

    def __exit__(self, *_: Any) -> None:
        return None

    def __iter__(self) -> Iterator[Placeholder]:
        caller = sys._getframe(1)
        return iter([self._part() for _ in range(_wanted_length(caller.f_code, caller.f_lasti, caller.f_lineno))])

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> Any:
        return self is other if other is None or isinstance(other, Placeholder) else Unknown()

    def __ne__(self, other: object) -> Any:
        return self is not other if other is None or isinstance(other, Placeholder) else Unknown()

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return TEXT

    def __format__(self, _: str) -> str:
        return TEXT

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return (Placeholder,) * (self is [base for base in bases if isinstance(base, Placeholder)][-1])

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Placeholder)

    def __array_ufunc__(self, *_: Any, **options: Any) -> Unknown:
        return _refuse() if "out" in options else Unknown()


class Unknown(Placeholder):
    """A number or an array that is not known, such as the limit of an axis. It is neither true nor false."""

    def _part(self, *_: Any, **__: Any) -> Placeholder:
        return Unknown()

    def __bool__(self) -> bool:
        _refuse()

    def __eq__(self, _: object) -> Any:
        return Unknown()

    __ne__ = __eq__
    __hash__ = object.__hash__


def _refuse(*_: Any) -> NoReturn:
    raise NotKnown(
        f"the code needs {WHAT}, such as the limit of an axis, and gdbridge draws nothing."
        " Work it out from the data instead"
    )


for _name in (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), "lt", "le", "gt", "ge", "neg", "pos", "abs"):
    setattr(Placeholder, f"__{_name}__", lambda *_: Unknown())
for _name in ("invert", "round", "floor", "ceil", "array_function"):
    setattr(Placeholder, f"__{_name}__", lambda *_: Unknown())
for _name in ("float", "int", "index", "complex", "len", "contains"):
    setattr(Placeholder, f"__{_name}__", _refuse)


@lru_cache(maxsize=1024)
def _wanted_length(code: CodeType, offset: int, line: int) -> int:
    """Return how many parts a placeholder has for the instruction that iterates over it.

    That is as many as are unpacked, or enough not to cut short what it is zipped with, or else one.
    """
    starts, current, length = dict(dis.findlinestarts(code)), None, 1
    for instruction in dis.get_instructions(code):
        current = starts.get(instruction.offset, current)
        if instruction.offset == offset and instruction.opname == "UNPACK_SEQUENCE":
            return int(instruction.argval)
        if current == line and instruction.argval == "zip":
            length = _ZIPPED_LENGTH
    return length


def holds_placeholder(value: Any) -> bool:
    """Return whether a value is a placeholder, or a container with one in it."""
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(holds_placeholder, value.flat))
    if isinstance(value, (list, tuple)):
        return any(holds_placeholder(entry) for entry in value if not isinstance(entry, (int, float)))
    return isinstance(value, Placeholder)
