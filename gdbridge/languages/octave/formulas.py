"""Octave expressions, evaluated in Python: `[1 0; 1 1]`, `0:0.1:1`, `@(x) x.^2 - 2`.

The expression is translated, never evaluated as typed, so only arithmetic and the functions below can run.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.languages.octave.lexer import Token, statements
from gdbridge.model.value import Array, Formula

SIZE_LIMIT = 50_000_000


def _dimensions(*sizes: float) -> tuple[int, int]:
    shape = int(sizes[0]), int(sizes[-1])
    if np.prod(shape, dtype=float) > SIZE_LIMIT:
        raise ValueError(f"it has more than {SIZE_LIMIT:,} elements")
    return shape


def _span(start: float, step: float, stop: float) -> Array:
    """Return Octave's range start:step:stop as a row."""
    count = max(0, int(np.floor((stop - start) / step * (1 + 1e-14) + 1e-14)) + 1)
    values = start + step * np.arange(_dimensions(1, count)[1])
    return (np.minimum if step > 0 else np.maximum)(values, stop)[None, :]


def _join(rows: list[list[Any]]) -> Array:
    """Concatenate rows of blocks, as Octave's brackets do."""

    def as_block(x: Any, row: list[Any]) -> Any:
        return np.reshape(x, (-1, 1)) if np.ndim(x) == 1 and len(row) == 1 else np.atleast_2d(x)

    try:
        return np.block([[as_block(x, row) for x in row] for row in rows]) if rows else np.zeros((0, 0))
    except ValueError:
        raise ValueError("its rows are not all of one length") from None


def _product(a: Any, b: Any) -> Any:
    return a * b if np.size(a) == 1 or np.size(b) == 1 else np.dot(a, b)


def _power(a: Any, b: Any) -> Any:
    return np.emath.power(a, b) if np.ndim(b) == 0 and b != np.round(b) else a**b


def _matrix_power(a: Any, b: Any) -> Any:
    if np.size(a) == 1 and np.size(b) == 1:
        return _power(a, b)
    if np.ndim(a) != 2 or np.size(b) != 1 or b != np.round(b):
        raise ValueError("^ takes a square matrix and a whole power; use .^ for each element")
    return np.linalg.matrix_power(a, int(np.ravel(b)[0]))


def _quotient(a: Any, b: Any) -> Any:
    if np.size(b) != 1:
        raise ValueError("/ divides by a number; use ./ for each element")
    return a / b


def _element(array: Any, *index: float) -> Any:
    if any(i < 1 or i % 1 for i in index):
        raise IndexError("an index should be a whole number from 1 up")
    positions = tuple(int(i) - 1 for i in index)
    return np.ravel(array, order="F")[positions[0]] if len(index) == 1 else np.asarray(array)[positions]


_FUNCTIONS: dict[str, Any] = {
    **{n: getattr(np, n) for n in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "abs", "sign", "floor"]},
    **{n: getattr(np, n) for n in ["ceil", "log1p", "expm1", "mod", "dot", "real", "imag", "cbrt", "hypot"]},
    **{n: getattr(np.emath, n) for n in ["sqrt", "log", "log2", "log10"]},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "atan2": np.arctan2},
    **{"min": np.minimum, "max": np.maximum, "norm": lambda v: np.linalg.norm(np.atleast_1d(v), 2)},
    "sum": lambda v: np.sum(np.squeeze(v), axis=0 if np.ndim(np.squeeze(v)) else None),
    "zeros": lambda *sizes: np.zeros(_dimensions(*sizes)),
    "ones": lambda *sizes: np.ones(_dimensions(*sizes)),
    "eye": lambda *sizes: np.eye(*_dimensions(*sizes)),
    "linspace": lambda a, b, n=100: np.linspace(a, b, _dimensions(1, n)[1])[None, :],
}
_CONSTANTS = {"pi": np.pi, "e": np.e, "eps": 2.0**-52, "true": 1.0, "false": 0.0, "i": 1j, "j": 1j}
_CONSTANTS |= {"Inf": np.inf, "inf": np.inf, "NaN": np.nan, "nan": np.nan}
_SCOPE = {"__builtins__": {}, **_FUNCTIONS, **_CONSTANTS, "span": _span, "join": _join, "product": _product}
_SCOPE |= {
    "power": _power,
    "matrix_power": _matrix_power,
    "quotient": _quotient,
    "element": _element,
    "turn": np.transpose,
    "conj": np.conj,
    "number": np.float64,
}
# The binary operators and their translations, from the lowest precedence to the highest.
_LEVELS: list[dict[str, str]] = [
    {sign: "(1.0 * ({} " + sign.replace("~", "!") + " {}))" for sign in ("<", ">", "<=", ">=", "==", "!=", "~=")},
    {},  # ranges
    {"+": "({} + {})", "-": "({} - {})"},
    {"*": "product({}, {})", ".*": "({} * {})", "/": "quotient({}, {})", "./": "({} / {})"},
]


class _Translator:
    """A recursive-descent translator from an Octave expression to Python source."""

    def __init__(self, text: str, parameters: tuple[str, ...]) -> None:
        lines = statements(f"({text})")
        if len(lines) != 1:
            raise ValueError("it is not one expression")
        self.tokens = [*lines[0].tokens, Token("end", "", len(text) + 2, 0)]
        self.parameters = parameters
        self.at = 0
        self.in_matrix = False

    @property
    def next(self) -> str:
        return self.tokens[self.at].text

    def take(self, expected: str | None = None) -> Token:
        if not self.next or (expected is not None and self.next != expected):
            raise ValueError(f"{expected or 'a value'} is missing")
        self.at += 1
        return self.tokens[self.at - 1]

    def starts_element(self) -> bool:
        """Return whether the next token starts a new element of a matrix.

        Inside brackets, `1 -2` and `a (1)` are each two elements, while `1 - 2` is one.
        """
        before, token, after = self.tokens[self.at - 1 : self.at + 2]
        return self.in_matrix and before.end < token.start and (token.text == "(" or token.end == after.start)

    def expression(self, level: int = 0) -> str:
        if level == len(_LEVELS):
            return self.signed(self.power)
        code = self.expression(level + 1)
        if not _LEVELS[level]:
            bounds = [code]
            while self.next == ":" and len(bounds) < 3:
                self.take()
                bounds.append(self.expression(level + 1))
            return code if len(bounds) == 1 else f"span({code}, {bounds[1] if bounds[2:] else 1}, {bounds[-1]})"
        while self.next in _LEVELS[level] and not (self.next in "+-" and self.starts_element()):
            code = _LEVELS[level][self.take().text].format(code, self.expression(level + 1))
        return code

    def signed(self, operand: Callable[[], str]) -> str:
        return f"({self.take().text}{self.signed(operand)})" if self.next in ("+", "-") else operand()

    def power(self) -> str:
        code = self.primary()
        while self.next in ("^", ".^", "**", ".**", "'", ".'"):
            sign = self.take().text
            if sign.endswith("'"):
                code = f"turn({code})" if sign == ".'" else f"conj(turn({code}))"
            else:
                code = f"{'' if sign[0] == '.' else 'matrix_'}power({code}, {self.signed(self.primary)})"
        return code

    def primary(self) -> str:
        token = self.take()
        if token.kind == "number":
            digits = token.text.lower().replace("d", "e")
            return digits[:-1] + "j" if digits[-1] in "ij" else f"number({digits!r})"
        if token.text == "(":
            inner = self.arguments()
            if len(inner) != 1:
                raise ValueError("a comma stands outside brackets; write decimals with a point")
            return f"({inner[0]})"
        if token.text == "[":
            return self.matrix()
        if token.text not in (*self.parameters, *_FUNCTIONS, *_CONSTANTS):
            raise ValueError(f"{token.text} is not known here")
        name = f"given_{token.text}" if token.text in self.parameters else token.text
        if self.next != "(" or self.starts_element():
            return name
        self.take()
        listed = ", ".join(self.arguments())
        return f"element({name}, {listed})" if token.text in self.parameters else f"{name}({listed})"

    def arguments(self) -> list[str]:
        outer, self.in_matrix = self.in_matrix, False
        found = [self.expression()]
        while self.next == ",":
            self.take()
            found.append(self.expression())
        self.take(")")
        self.in_matrix = outer
        return found

    def matrix(self) -> str:
        outer, self.in_matrix = self.in_matrix, True
        rows: list[list[str]] = [[]]
        while self.next != "]":
            if self.next in (";", "\n", ","):
                rows += [] if self.take().text == "," else [[]]
            elif self.next == ")":
                raise ValueError("] is missing")
            else:
                rows[-1].append(self.expression())
        self.take()
        self.in_matrix = outer
        return "join([" + ", ".join(f"[{', '.join(row)}]" for row in rows if row) + "])"


def _translate(text: str, parameters: tuple[str, ...] = ()) -> str:
    translator = _Translator(text, parameters)
    code = translator.primary()
    if translator.next:
        raise ValueError("its brackets do not pair up")
    return code


_FAILURES = (ValueError, TypeError, ArithmeticError, IndexError, RecursionError, SyntaxError, MemoryError)


def evaluate(text: str) -> Array:
    """Return the value of an Octave expression as a 2-D array."""
    try:
        with np.errstate(all="ignore"):
            return np.array(eval(_translate(text), dict(_SCOPE)) * 1.0, ndmin=2)
    except _FAILURES as error:
        raise GdbridgeError(f"{text[:80]!r} cannot be read as a number or matrix: {error}.") from None


def parse_formula(text: str) -> Formula:
    """Parse an anonymous function such as `@(x) x.^2 - 2`. Raise GdbridgeError if it cannot be translated."""
    match = re.fullmatch(r"@\s*\(([\w\s,~]*)\)(.+)", text.strip(), re.DOTALL | re.ASCII)
    if not match:
        raise GdbridgeError(f"{text[:80]!r} is not a formula. Write one as @(x) x.^2 - 2.")
    names = [name.strip() for name in match[1].split(",") if name.strip()]
    formula = Formula(tuple(f"unused{i}" if n == "~" else n for i, n in enumerate(names)), match[2].strip())
    try:
        compile(_translate(formula.body, formula.parameters), "", "eval")
    except _FAILURES as error:
        known = ", ".join(sorted(_FUNCTIONS))
        raise GdbridgeError(f"The formula {text[:80]!r} cannot be read: {error}. It may use {known}.") from None
    return formula


@lru_cache(maxsize=256)
def compile_formula(text: str) -> Callable[..., Any]:
    """Return a Python function that computes an Octave anonymous function."""
    formula = parse_formula(text)
    names = ", ".join(f"given_{name}" for name in formula.parameters)
    function = eval(f"lambda {names}: {_translate(formula.body, formula.parameters)}", dict(_SCOPE))

    def call(*arguments: Any) -> Any:
        values = [np.asarray(argument) * 1.0 for argument in arguments]
        result = function(*values)
        # Code that passes 1-D arrays expects one back.
        if np.ndim(result) == 2 and all(value.ndim < 2 for value in values):
            return np.squeeze(result)[()]
        return result

    return call
