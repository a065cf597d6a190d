"""Input values, from and to the text of `--set` and of exercise files."""

import ast
import contextlib
import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution.wire import TYPES
from gdbridge.languages.octave.formulas import evaluate, parse_formula
from gdbridge.languages.octave.lexer import Token, statements
from gdbridge.languages.octave.parse import bracketed, with_depth
from gdbridge.languages.python.text import compiling
from gdbridge.model.value import Array, Formula, Sparse, Value

_DEPTH_LIMIT = 20
_SPELLED_LIMIT = 10_000  # elements of a sparse matrix
_PYTHON_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: ".*", ast.Div: "./", ast.Pow: ".^", ast.MatMult: "*"}
_PYTHON_NAMES = {"arctan": "atan", "arcsin": "asin", "arccos": "acos", "arctan2": "atan2", "fabs": "abs"}


def as_value(name: str, given: object) -> Value:
    """Return an input's value. Text is read in either language's spelling, and a list of numbers is a column."""
    try:
        return _value(given, 0)
    except GdbridgeError as error:
        raise GdbridgeError(f"Input {name}: {error}") from None


def _value(given: object, depth: int) -> Value:
    if depth > _DEPTH_LIMIT:
        raise GdbridgeError(f"it is nested more than {_DEPTH_LIMIT} deep.")
    if isinstance(given, Formula | Sparse):
        return given
    if isinstance(given, str):
        return _read(given.strip().replace("−", "-"), depth)
    if isinstance(given, Mapping):
        return {str(key): _value(entry, depth + 1) for key, entry in given.items()}
    if hasattr(given, "tocoo"):
        stored = given.tocsc().astype(np.complex128 if given.dtype.kind == "c" else np.float64).tocoo()  # type: ignore[attr-defined]
        places = np.ravel_multi_index((stored.row, stored.col), stored.shape, order="F")
        return Sparse(stored.shape, np.sort(places), stored.data[np.argsort(places)])
    if isinstance(given, list | tuple) and any(isinstance(entry, str | Mapping) for entry in given):
        return tuple(_value(entry, depth + 1) for entry in given)
    return _as_matrix(given)


def _composed(text: str, depth: int) -> Value:
    """Return the value of a cell array, a struct or a conversion such as int32(...), or None for other text."""
    lines = statements(text)
    tokens = lines[0].tokens if len(lines) == 1 else []
    opener = int(bool(tokens) and tokens[0].kind == "name")
    spans = bracketed(tokens).get(opener)
    if spans is None or (spans[-1][1] if spans else opener + 1) != len(tokens) - 1:
        return None
    call = text[: tokens[opener].end].replace(" ", "")
    if call not in ("{", "struct(", "sparse(", "cat(") and call[:-1] not in TYPES:
        return None
    if call == "{":  # spaces and semicolons part entries too, as they do in Octave
        spans = [piece for span in spans for piece in _entries_of(tokens, *span)]
    parts = [_value(text[tokens[start].start : tokens[stop - 1].end], depth + 1) for start, stop in spans]
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    if call == "{":
        return tuple(parts)
    if call == "struct(" and len(parts) % 2 == 0 and all(isinstance(key, str) for key in parts[::2]):
        # As in Octave, struct('a', {{1, 2}}) holds a cell, and struct('a', {1}) holds 1.
        values = [part[0] if isinstance(part, tuple) and len(part) == 1 else part for part in parts[1::2]]
        return dict(zip(map(str, parts[::2]), values, strict=True))
    if (
        call == "cat("
        and len(arrays) == len(parts) > 1
        and np.array_equal(arrays[0], [[3]])
        and len({a.shape for a in arrays[1:]}) == 1
    ):
        return np.dstack(arrays[1:])
    if call == "sparse(" and len(arrays) == len(parts) == 1:
        places = np.flatnonzero(arrays[0].T)
        return Sparse((len(arrays[0]), arrays[0].shape[1]), places, arrays[0].T.flat[places] * 1.0)
    if call[:-1] in TYPES and len(arrays) == len(parts) == 1 and np.isrealobj(arrays[0]):
        return _converted(arrays[0], np.dtype(TYPES[call[:-1]]))
    raise GdbridgeError(f"{text[:80]!r} cannot be read. Write struct('a', 1), int32([1 2]), sparse(A) or cat(3, A, B).")


def _entries_of(tokens: list[Token], start: int, stop: int) -> list[tuple[int, int]]:
    """Return the start and stop of each entry in a part of a cell array that holds no comma."""
    cuts = [start]
    for i, token, depth in with_depth(tokens[start:stop]):
        before = tokens[start + i - 1]
        is_outside = depth == 0 and token.text not in (")", "]", "}")
        starts_value = token.kind in ("name", "number", "string") or token.text in ("[", "{", "@")
        is_apart = (
            i and before.ends_operand and before.end < token.start and starts_value and tokens[cuts[-1]].text != "@"
        )
        if is_outside and token.text == ";":
            cuts += [start + i, start + i + 1]
        elif is_outside and is_apart:
            cuts += [start + i] * 2
    return [(a, b) for a, b in zip(cuts[::2], [*cuts[1::2], stop], strict=True) if b > a]


def _converted(array: Array, kind: np.dtype[Any]) -> Array:
    """Return an array in another type. An integer type rounds and saturates, as Octave's do."""
    if kind.kind not in "iu":
        return array.astype(kind)
    limits = np.iinfo(kind)
    rounded = np.nan_to_num(np.sign(array) * np.floor(np.abs(array) + 0.5))
    return np.array([min(max(int(x), limits.min), limits.max) for x in rounded.flat], kind).reshape(array.shape)


def _read(text: str, depth: int) -> Value:
    if re.fullmatch(r"\[?[\s,;]*((true|false)\b[\s,;]*)+\]?", text, re.IGNORECASE):
        return evaluate(text.lower()).astype(bool)
    if re.match(r"""\{\s*['"][^'"]*['"]\s*:|\[\s*['"{]""", text):  # a dict, or a list that is not of numbers
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), compiling():
            return _value(_quoted(ast.literal_eval(text)), depth + 1)
    if text.endswith((")", "}")) and (composed := _composed(text, depth)) is not None:
        return composed
    if text.startswith("@"):
        return parse_formula(re.sub(r"^@(\w+)$", r"@(x) \1(x)", text))
    if re.match(r"lambda\b.*:", text):
        return parse_formula(_from_lambda(text))
    if quoted := re.fullmatch(r"""(['"])(.*)\1""", text, re.DOTALL):
        return quoted[2]
    text = re.sub(r"^(?:np\.|numpy\.)?array\((.*)\)$", r"\1", text, flags=re.DOTALL)
    if re.fullmatch(r"[\[(].*,.*[\])]|\[\s*\[.*", text, re.DOTALL):
        try:
            with compiling():
                literal = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass
        else:
            # [1, 2, 3] is a row in Octave, and as good as any vector in Python.
            return _as_matrix(literal if any(isinstance(x, list | tuple) for x in _entries(literal)) else [literal])
    try:
        return evaluate(re.sub(r"\b(?:np|numpy|math)\.", "", text))
    except GdbridgeError:
        if re.fullmatch(r"[^\W\d][\w .-]*", text):
            return text
        raise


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


def _entries(literal: object) -> list[object]:
    return list(literal) if isinstance(literal, list | tuple) else []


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


def _from_lambda(text: str) -> str:
    def octave(node: ast.expr) -> str:
        match node:
            case ast.Constant(value=int() | float() as number):
                return repr(number)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return _PYTHON_NAMES.get(name, name)
            case ast.UnaryOp(op=ast.USub()):
                return f"(-{octave(node.operand)})"
            case ast.BinOp() if type(node.op) in _PYTHON_SIGNS:
                return f"({octave(node.left)} {_PYTHON_SIGNS[type(node.op)]} {octave(node.right)})"
            case ast.Subscript(slice=ast.Constant(value=int() as index)):
                return f"{octave(node.value)}({index + 1})"
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                return f"[{'; '.join(map(octave, elements))}]"
            case ast.Call(keywords=[]):
                name, arguments = octave(node.func), ", ".join(map(octave, node.args))
                return arguments if name == "array" else f"{name}({arguments})"
        raise SyntaxError(f"{ast.unparse(node)} has no Octave form")

    try:
        with compiling():
            function = ast.parse(text, mode="eval").body
        if not isinstance(function, ast.Lambda):
            raise SyntaxError("it is not one lambda")
        return f"@({', '.join(a.arg for a in function.args.args)}) {octave(function.body)}"
    except SyntaxError as error:
        raise GdbridgeError(f"the formula {text!r} cannot be read: {error.msg}.") from None


def as_text(value: Value) -> str:
    """Return the spelling that `--set` reads back to the very same value."""
    if isinstance(value, tuple):
        return f"{{{', '.join(map(as_text, value))}}}"
    if isinstance(value, Mapping):
        fields = (
            f'"{key}", {as_text((entry,) if isinstance(entry, tuple) else entry)}' for key, entry in value.items()
        )
        return f"struct({', '.join(fields)})"
    if isinstance(value, Sparse):
        if math.prod(value.shape) > _SPELLED_LIMIT:
            return f"a sparse {value.shape[0]}x{value.shape[1]} matrix"
        full = np.zeros(math.prod(value.shape), value.numbers.dtype)
        full[value.places] = value.numbers
        return f"sparse({as_text(full.reshape(value.shape, order='F'))})"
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
