"""Spelling values as Octave code."""

import math
import os
from collections.abc import Mapping

import numpy as np

from gdbridge.model.value import TYPES, Array, Shaped, Sparse, Value, shaped

_SPELLED_LIMIT = 10_000  # elements of a sparse matrix


def as_text(value: Value) -> str:
    """Return the spelling that `--set` reads back to the very same value."""
    if isinstance(value, tuple):
        return _array_text(value)
    if isinstance(value, Mapping):
        fields = (
            f'"{key}", {as_text(shaped([entry], "cell", (1, 1)) if isinstance(entry, tuple) else entry)}'
            for key, entry in value.items()
        )
        return f"struct({', '.join(fields)})"
    if isinstance(value, Sparse):
        if math.prod(value.shape) > _SPELLED_LIMIT:
            return f"a sparse {value.shape[0]}x{value.shape[1]} matrix"
        return f"sparse({as_text(value.full())})"
    if not isinstance(value, np.ndarray):
        return f'"{value}"' if isinstance(value, str) else str(value)
    if value.dtype not in (np.float64, np.complex128):
        kind = next(name for name, own in TYPES.items() if own == value.dtype.name)
        return f"{kind}({as_text(value.astype(float))})"
    if value.ndim > 2:
        return (
            f"cat(3, {', '.join(map(as_text, np.moveaxis(value, 2, 0)))})" if value.ndim == 3 else str(value.tolist())
        )
    rows = [" ".join(repr(x).strip("()").removesuffix(".0") for x in row) for row in value.tolist()]
    return rows[0] if value.size == 1 else f"[{'; '.join(rows)}]"


def _array_text(value: tuple[Value, ...]) -> str:
    """Return the spelling of a cell array, a struct array or a matrix of text."""
    if not isinstance(value, Shaped):  # a list, which is a struct array if its records are alike
        fields = {frozenset(entry) if isinstance(entry, Mapping) else None for entry in value}
        value = shaped(value, "struct" if len(fields) == 1 and None not in fields else "cell", (1, len(value)))
    if value.holder == "cell" and not value:
        return f"cell({', '.join(map(str, value.shape))})"
    has_rows = value.holder != "char" and (len(value.shape) > 2 or min(value.shape) > 1)
    rows = value if has_rows else [value] if value.shape[0] == 1 else [(entry,) for entry in value]
    inside = "; ".join(", ".join(map(as_text, row)) for row in rows)
    text = f"{{{inside}}}" if value.holder == "cell" else f"[{inside}]"
    return text if len(value.shape) == 2 else f"reshape({text}, {list(value.shape)})"


def compact(array: Array) -> str:
    """Return the Octave for an array of doubles, exactly, in a form that is quick to parse."""
    if np.iscomplexobj(array):
        return f"complex({compact(array.real)}, {compact(array.imag)})"
    numbers = " ".join(map(repr, array.ravel(order="F").tolist()))
    return numbers if array.size == 1 else f"reshape(sscanf('{numbers}', '%f'), {list(array.shape)})"


def quoted(text: str) -> str:
    """Return an Octave string that holds just this text, whatever is in it."""
    return '"' + "".join(chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03o}" for b in os.fsencode(text)) + '"'
