"""Input values, from the text of `--set` and of exercise files."""

import ast
import contextlib
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution.calculator import calculator
from gdbridge.exercise.arrayfile import as_sparse
from gdbridge.exercise.datafile import read_value
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import parse_expression
from gdbridge.languages.octave.formulas import CONSTANTS, fields_of, matrix_of, rows_of, self_contained
from gdbridge.languages.python.lambdas import from_lambda
from gdbridge.languages.python.text import compiling
from gdbridge.model.value import A_FUNCTION, Array, Formula, Opaque, Shaped, Sparse, Value, from_rows

_DEPTH_LIMIT = 20
_NAMED_NUMBERS = {*CONSTANTS, "i", "j", "realmax", "realmin", "np", "numpy", "math"}
_DATA_FILE = re.compile(r"[^\[({@'\"].*\.(csv|tsv|txt|dat|data|mat|npy|npz|json|xlsx?|ods)(:.+)?", re.IGNORECASE)
_SEEDING = " ".join(f"{generator}('state', {{0}});" for generator in ("rand", "randn", "rande", "randg", "randp"))


def as_value(name: str, given: object, folder: Path = Path()) -> Value:
    """Return an input's value. Text is read in either language's spelling, and a list of numbers is a column.

    The data files and functions that it names are looked for in `folder`.
    """
    try:
        return _Reader(name, folder).value(given, 0)
    except GdbridgeError as error:
        raise GdbridgeError(f"Input {name}: {error}") from None


@dataclass(frozen=True)
class _Reader:
    name: str
    folder: Path

    def value(self, given: object, depth: int) -> Value:
        if depth > _DEPTH_LIMIT:
            raise GdbridgeError(f"it is nested more than {_DEPTH_LIMIT} deep.")
        if isinstance(given, Formula | Sparse | Shaped):
            return given
        if isinstance(given, str):
            return self._read(given.strip().replace("−", "-"), depth)
        if isinstance(given, Mapping):
            return {str(key): self.value(entry, depth + 1) for key, entry in given.items()}
        if hasattr(given, "tocoo"):
            return as_sparse(given)
        if isinstance(given, list | tuple) and any(isinstance(entry, str | Mapping) for entry in given):
            return tuple(self.value(entry, depth + 1) for entry in given)
        return _as_matrix(given)

    def _read(self, text: str, depth: int) -> Value:
        if quoted := re.fullmatch(r"""(['"])(.*)\1""", text, re.DOTALL):
            return quoted[2]
        if _DATA_FILE.fullmatch(text):
            return read_value(self.folder / text)
        if re.fullmatch(r"\[?[\s,;]*((true|false)\b[\s,;]*)+\]?", text, re.IGNORECASE):
            text = text.lower()
        elif re.fullmatch(r"[^\W\d][\w .-]*", text) and not {*re.findall(r"\b[^\W\d]\w*", text)} <= _NAMED_NUMBERS:
            return text  # a word is never run as a command
        if re.match(r"lambda\b.*:", text):
            text = from_lambda(text)
        text = re.sub(r"^(?:np\.|numpy\.)?array\((.*)\)$", r"\1", text, flags=re.DOTALL)
        literal = _python_literal(text)
        if isinstance(literal, dict) or (isinstance(literal, list) and any(isinstance(x, str | dict) for x in literal)):
            return self.value(_quoted(literal), depth + 1)
        if isinstance(literal, list | tuple) and text[0] in "[(" and re.search(r",|\[\s*\[", text):
            # [1, 2, 3] is a row in Octave, and as good as any vector in Python.
            return _as_matrix(literal if any(isinstance(x, list | tuple) for x in literal) else [literal])
        try:
            return self._octave(re.sub(r"\b(?:np|numpy|math)\.", "", text), depth)
        except (ValueError, GdbridgeError, RecursionError) as error:
            raise GdbridgeError(f"{text[:80]!r} cannot be read: {str(error).rstrip('.')}.") from None

    def _octave(self, text: str, depth: int) -> Value:
        """Return the value of an Octave expression. Octave itself works out all but literals."""
        node = parse_expression(text)
        if (matrix := matrix_of(node)) is not None:
            return matrix

        def entry(inner: s.Node) -> Value:  # entries are read one by one, since some may be functions
            return self.value(text[inner.start : inner.end], depth + 1)

        if (fields := fields_of(node)) is not None:
            return {key: entry(inner) for key, inner in fields.items()}
        if written := rows_of(node):
            rows = [[*map(entry, row)] for row in written[1]]
            if written[0] == "struct" and len({frozenset(fields_of(each) or ()) for each in s.children(node)}) > 1:
                raise ValueError("its structs do not all have the same fields")
            return from_rows(rows, written[0], (len(rows), len(rows[0]) if rows else 0))
        formula = Formula(text, self_contained(text, self.folder))
        if isinstance(node, s.Anonymous | s.Handle):
            return formula
        # A random input is the same in every run, and unlike the other inputs.
        seed = zlib.crc32(f"{self.name}={text}".encode(errors="replace"))
        value = _calculated(f"{_SEEDING.format(seed)} {formula.code}")
        if isinstance(value, Opaque) and value != A_FUNCTION:
            raise ValueError(f"it is {value.what}, which Python code cannot take")
        return formula if isinstance(value, Opaque) else value


@lru_cache(maxsize=32)
def _calculated(code: str) -> Value:
    return calculator().value(code)


def _python_literal(text: str) -> object:
    with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), compiling():
        return ast.literal_eval(text)
    return None


def _quoted(literal: object) -> object:
    """Return a Python literal with its strings in quotes, so that they stay text."""
    if isinstance(literal, dict):
        return {key: _quoted(entry) for key, entry in literal.items()}
    return (
        f'"{literal}"'
        if isinstance(literal, str)
        else [*map(_quoted, literal)]
        if isinstance(literal, list | tuple)
        else literal
    )


def _as_matrix(given: object) -> Array:
    try:
        array = np.asarray(given)
        array = array.astype({"c": np.complex128, "b": bool}.get(array.dtype.kind, np.float64))
    except (ValueError, TypeError, OverflowError):
        raise GdbridgeError(
            "expected a number, a matrix whose rows are of one length, a string or a formula such as"
            f" '@(x) x.^2 - 2', but got {given!r:.80}."
        ) from None
    return array if array.ndim >= 2 else array.reshape(-1, 1)
