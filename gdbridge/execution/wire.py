"""The file format between gdbridge and its two drivers: named columns, with one item a case.

Every number is a float64, so that Octave reads a file in one call. A column is the name's length, the name's bytes
and a list. A list is the item count, (kind, rows, columns) for each item, and then the items' elements. A column of
one item serves every case.

Matrices of doubles, which are nearly all that travels, are their elements in column order; a complex element takes
two numbers, and text is UTF-8 bytes. Any other value is a list of its own, and `rows` is that list's length:

    LIST     the entries
    RECORD   each field's name, then each field's value
    LOOKUP   each key, then each value
    TYPED    the name of the type, the sizes, and the elements as a column
    SPARSE   the sizes, the places of the stored elements, and those elements
    INTEGERS the sizes, and the elements in hexadecimal digits, for those that a double cannot hold
    SAMPLED  the points, the list of a function's values there, and the first error
    SHAPED   the name of the class, the sizes, and the list of the entries or rows
    POLYNOMIAL its coefficients
"""

from __future__ import annotations

import binascii
import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from gdbridge.model.value import (
    TYPES,
    Array,
    Formula,
    Lookup,
    Opaque,
    Polynomial,
    Sampled,
    Shaped,
    Sparse,
    Value,
    shaped,
)

if TYPE_CHECKING:
    from typing import TypeAlias

ABSENT, REAL, COMPLEX, TEXT, OPAQUE, FORMULA, NONE = range(7)
LIST, RECORD, TYPED, SPARSE, INTEGERS, LOOKUP, SAMPLED, SHAPED, POLYNOMIAL = range(7, 16)
_OCTAVE_TYPE = {numpy: octave for octave, numpy in TYPES.items()} | {"complex128": "double"}


class Absent:
    """Stands for the item of a case that has none."""


Items: TypeAlias = "Sequence[Value | Absent] | Array"
"""The items of a column. Real ones of one shape may come stacked, as a (cases, rows, columns) array."""


class Column:
    """A list of items, each decoded only when it is asked for."""

    def __init__(self, heads: Array, data: Array) -> None:
        self.heads = heads
        self.data = data

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def _offsets(self) -> Array:
        return np.concatenate([[0], np.cumsum(_lengths(self.heads))])

    @cached_property
    def _layout(self) -> tuple[list[list[int]], list[int]]:
        return self.heads.tolist(), self._offsets.tolist()

    def has(self, case: int) -> bool:
        return self._layout[0][case % len(self.heads)][0] != ABSENT

    def elements(self, case: int) -> Array:
        """Return an item's numbers, as they are in the file."""
        case %= len(self.heads)
        return self.data[self._offsets[case] : self._offsets[case + 1]]

    def table(self, cases: Array) -> Array:
        """Return the elements of items that are of one length, a row for each."""
        if len(cases) == 1:
            return self.elements(cases[0])[None]
        starts = self._offsets[cases % len(self)]
        return np.lib.stride_tricks.sliding_window_view(self.data, len(self.elements(cases[0])))[starts]  # type: ignore[no-any-return]

    def holds_text(self, text: str) -> bool:
        """Return whether any item, at any depth, has this text in it. No item is decoded."""
        is_plain = np.isin(self.heads[:, 0], (ABSENT, REAL, COMPLEX, TEXT)).all()
        return not is_plain and np.array(list(text.encode()), float).tobytes() in self.data.tobytes()

    def number_mask(self, case: int) -> Array:
        """Return which of an item's elements are its own numbers, rather than text or a part of its structure."""
        kind, data = self.heads[case % len(self), 0], self.elements(case)
        if kind not in (LIST, RECORD, LOOKUP, TYPED, SPARSE, SHAPED):
            return np.full(len(data), kind in (REAL, COMPLEX))
        inner = _list(data)[0]
        first = (
            0 if kind in (LIST, RECORD, LOOKUP) else len(inner) - 1
        )  # sizes and places come before an array's elements
        masks = [inner.number_mask(i) & (i >= first) for i in range(len(inner))]
        return np.concatenate([np.zeros(len(data) - len(inner.data), bool), *masks])

    def __getitem__(self, case: int) -> Value:
        """Return an item, or None if it is absent. Raises ValueError if it is malformed."""
        heads, offsets = self._layout
        case %= len(heads)
        kind, rows, columns = heads[case]
        data = self.data[offsets[case] : offsets[case + 1]]
        if kind in (REAL, COMPLEX):
            return (data.view(np.complex128) if kind == COMPLEX else data).reshape((rows, columns), order="F")
        if kind in (TEXT, OPAQUE, FORMULA):
            return _textual(kind, _text(data))
        if kind in (ABSENT, NONE):
            return None
        inner = _list(data)[0]
        try:
            return _composed(kind, [inner[i] for i in range(len(inner))])
        except (TypeError, LookupError, OverflowError, RecursionError) as error:
            raise ValueError("an item is malformed") from error


def _textual(kind: int, text: str) -> Value:
    if kind == FORMULA:
        return Formula(text, text)
    return text if kind == TEXT else Opaque(text)


def _composed(kind: int, parts: list[Any]) -> Value:
    if kind == LIST:
        return tuple(parts)
    if kind in (RECORD, LOOKUP) and len(parts) % 2 == 0:
        return (dict if kind == RECORD else Lookup)(zip(map(str, parts[: len(parts) // 2]), parts[len(parts) // 2 :]))
    layout = kind, *map(type, parts)
    if layout == (TYPED, str, np.ndarray, np.ndarray):
        name, sizes, numbers = parts
        typed: Array = numbers if name == "double" else numbers.astype(TYPES[name])
        return typed.reshape(_shape(sizes), order="F")
    if layout == (SPARSE, np.ndarray, np.ndarray, np.ndarray):
        sizes, places, numbers = parts
        rows, columns = _shape(sizes)
        return Sparse((rows, columns), places.astype(np.int64).reshape(numbers.size), numbers.ravel())
    if layout == (SAMPLED, np.ndarray, tuple, str) and parts[0].size == len(parts[1]):
        return Sampled(parts[0].ravel(), *parts[1:])
    if layout == (SHAPED, str, np.ndarray, tuple):
        return shaped(parts[2], parts[0], _shape(parts[1]))
    if layout == (POLYNOMIAL, np.ndarray):
        coefficients: Array = parts[0].view(Polynomial)
        return coefficients
    if layout == (INTEGERS, np.ndarray, str):
        sizes, digits = parts
        return np.array([int(word, 16) for word in digits.split()], object).reshape(_shape(sizes), order="F")
    raise ValueError("an item is malformed")


def _shape(sizes: Array) -> tuple[int, ...]:
    return tuple(int(size) for size in sizes.real.flat)


def write(file: BinaryIO, columns: Mapping[str, Items]) -> None:
    for name, items in columns.items():
        label = name.encode()
        for part in (np.array([len(label), *label]), *_encode_list(items)):
            file.write(np.ascontiguousarray(part, dtype=np.float64).data)


def as_list(value: Value) -> Array:
    """Return the numbers of a list that holds one value."""
    return np.concatenate(_encode_list([value]), dtype=np.float64)


def as_line(value: Value) -> bytes:
    """Return one value as a line of text, for a pipe."""
    return binascii.b2a_base64(as_list(value).data, newline=False)


def from_line(line: bytes) -> Value:
    return first_item(np.frombuffer(binascii.a2b_base64(line)))


def first_item(numbers: Array) -> Value:
    """Return the first item of the list that some numbers hold. Raises ValueError if there is none."""
    column = _list(numbers)[0]
    if not len(column):
        raise ValueError("a list has no items")
    return column[0]


def digest(value: Value) -> str:
    """Return a text that only the very same value has."""
    return hashlib.sha256(as_list(value).data).hexdigest()


def same_bits(one: Value, other: Value) -> bool:
    """Return whether two values are exactly the same."""
    (head, data), (other_head, other_data) = _encode(one), _encode(other)
    return head == other_head and (data is None or other_data is None or np.array_equal(data, other_data, True))


def read(numbers: Array) -> dict[str, Column]:
    """Return the columns in a file's numbers. Raises ValueError on anything malformed: user code can write here."""
    columns = {}
    while len(numbers):
        name, numbers = _cut(numbers[1:], numbers[0])
        column, numbers = _list(numbers)
        if not len(column):
            raise ValueError("a column has no items")
        columns[_text(name)] = column
    return columns


@np.errstate(all="ignore")
def _list(numbers: Array) -> tuple[Column, Array]:
    """Return the list at the start of the numbers, and the numbers after it."""
    count, numbers = _cut(numbers, 1)
    heads, numbers = _cut(numbers, 3 * count[0])
    if not np.all((heads >= 0) & (heads < 2**31) & (heads == np.round(heads))):
        raise ValueError("a list has impossible sizes")
    heads = heads.reshape(-1, 3)
    data, numbers = _cut(numbers, _lengths(heads).sum())
    return Column(heads.astype(np.int64), data), numbers


def _cut(numbers: Array, count: float) -> tuple[Array, Array]:
    if not 0 <= count <= len(numbers):
        raise ValueError("the file is cut short")
    return numbers[: int(count)], numbers[int(count) :]


@np.errstate(invalid="ignore")
def _text(numbers: Array) -> str:
    return numbers.astype(np.uint8).tobytes().decode(errors="replace")


def _lengths(heads: Array) -> Array:
    lengths: Array = heads[:, 1] * heads[:, 2] * np.where(heads[:, 0] == COMPLEX, 2, 1)
    return lengths


def _encode_list(items: Items) -> list[Array]:
    if isinstance(items, np.ndarray):
        return [np.array([len(items)]), np.tile([REAL, *items.shape[1:]], len(items)), items.transpose(0, 2, 1)]
    encoded = [_encode(item) for item in items]
    heads = np.array([len(items), *(number for head, _ in encoded for number in head)])
    return [heads, *(data for _, data in encoded if data is not None)]


def _encode(item: Value | Absent) -> tuple[tuple[int, ...], Array | None]:
    """Return an item's head and its elements."""
    if isinstance(item, Polynomial):
        return _nested(POLYNOMIAL, [np.asarray(item)])
    if isinstance(item, np.ndarray):
        if item.ndim <= 2 and item.dtype == np.float64:
            return (REAL, *item.shape, 1, 1)[:3], item.ravel(order="F")
        if item.ndim <= 2 and item.dtype == np.complex128:
            return (COMPLEX, *item.shape, 1, 1)[:3], np.ascontiguousarray(item.ravel(order="F")).view(np.float64)
        sizes, column = np.array(item.shape, float), item.ravel(order="F")
        if item.dtype == object:
            return _nested(INTEGERS, [sizes, " ".join(map(hex, column))])
        return _nested(
            TYPED, [_OCTAVE_TYPE[item.dtype.name], sizes, column if np.iscomplexobj(item) else column.astype(float)]
        )
    if isinstance(item, (str, Opaque, Formula)):
        kind = TEXT if isinstance(item, str) else OPAQUE if isinstance(item, Opaque) else FORMULA
        text = item.what if isinstance(item, Opaque) else item.code if isinstance(item, Formula) else item
        data = np.frombuffer(text.encode(errors="replace"), np.uint8)
        return (kind, 1, len(data)), data
    if isinstance(item, Shaped):
        return _nested(SHAPED, [item.holder, np.array(item.shape, float), tuple(item)])
    if isinstance(item, tuple):
        return _nested(LIST, item)
    if isinstance(item, Mapping):
        return _nested(RECORD, [*item, *item.values()])
    if isinstance(item, Sampled):
        return _nested(SAMPLED, [item.points, item.values, item.failure])
    if isinstance(item, Sparse):
        return _nested(SPARSE, [np.array(item.shape, float), item.places.astype(float), item.numbers])
    return (NONE if item is None else ABSENT, 0, 0), None


def _nested(kind: int, items: Sequence[Value]) -> tuple[tuple[int, ...], Array]:
    data = np.concatenate(_encode_list(items), dtype=np.float64)
    return (kind, len(data), 1), data
