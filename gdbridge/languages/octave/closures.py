"""Turning a function that a driver has passed as an argument into code that stands alone.

A recorded function is a record of its text and of the variables that it has captured. Its code gives those variables,
and the course's functions that it calls, names of their own, so that it runs wherever it is sent.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import parse_expression
from gdbridge.languages.octave.formulas import definition, renames
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.spelling import as_text, compact, quoted
from gdbridge.languages.outline import Source, applied
from gdbridge.model.value import Formula, Opaque, Sparse, Value, element_count, with_leaves

FUNCTION = "gdbridge_function"  # the field that holds the text of a recorded function
CAPTURE_LIMIT = 200_000  # numbers
_WRITTEN_OUT = 400  # numbers; a larger array is spelled compactly
_OWN = "given_DIGEST_"


def is_function(value: Value) -> bool:
    return isinstance(value, Mapping) and FUNCTION in value


def as_formula(record: Mapping[str, Any], files: Sequence[Source]) -> Formula:
    """Return a recorded function, given the files of its driver. Raises ValueError, with the reason, if it cannot."""
    closure = _Closure(files)
    text = closure.expression(record)
    code = "\n".join([*closure.definitions.values(), *closure.settings, f"value = {text};"])
    shown = text + (", where " + ", ".join(closure.shown)) * bool(closure.shown)
    own = f"given_{hashlib.sha256(code.encode(errors='replace')).hexdigest()[:8]}_"
    is_spelled = not (closure.definitions or closure.settings)
    return Formula(re.sub(rf"{_OWN}\d+_", "", shown), code.replace(_OWN, own), is_spelled)


class _Closure:
    def __init__(self, files: Sequence[Source]) -> None:
        self.files = files
        self.definitions: dict[s.Function, str] = {}
        self.settings: list[str] = []
        self.shown: list[str] = []
        self._numbers = count()
        self._names: dict[s.Function, str] = {}

    def expression(self, record: Mapping[str, Any]) -> str:
        """Return the text of a function, once all that it needs is defined."""
        text, captured = "@" + str(record[FUNCTION]).removeprefix("@"), record["captured"]
        node = parse_expression(text)
        inner = [each for each in s.descendants(node) if isinstance(each, s.Anonymous)]
        free = _names_used([node]) - s.names_in(*(parameter for each in inner for parameter in each.parameters))
        variables = {name: self._variable(name, captured[name]) for name in sorted(free) if inner and name in captured}
        functions = self._functions(free - variables.keys(), None, captured)
        return applied(text, renames([node], functions | variables))

    def _variable(self, name: str, value: Value) -> str:
        """Return what stands for a captured variable: a number itself, or else a new variable."""
        text = self._spelled(value)
        if isinstance(value, np.ndarray) and value.size == 1:
            return text if re.fullmatch(r"[\d.]+", text) else f"({text})"
        own = f"{_OWN}{next(self._numbers)}_{name}"
        self.settings.append(f"{own} = {text};")
        self.shown.append(f"{name} = {text}" if len(text) < 80 else f"{name} is as in the driver")
        return own

    def _spelled(self, value: Value) -> str:
        if element_count(value) > CAPTURE_LIMIT:
            raise ValueError(f"a function holds more than {CAPTURE_LIMIT:,} numbers")
        return as_text(with_leaves(value, self._leaf, is_function))

    def _leaf(self, value: Any) -> Value:
        if is_function(value):
            return Formula(self.expression(value), "")
        if isinstance(value, Opaque):
            raise ValueError(f"a function holds {value.what}")
        if isinstance(value, Sparse):
            rows, columns = np.unravel_index(value.places, value.shape, order="F")
            parts = (compact(part.reshape(-1, 1)) for part in (rows + 1.0, columns + 1.0, value.numbers))
            return Formula(f"sparse({', '.join(parts)}, {value.shape[0]}, {value.shape[1]})", "")
        is_large = isinstance(value, np.ndarray) and value.size > _WRITTEN_OUT and value.dtype.kind in "fc"
        return (
            Formula(compact(value), "") if is_large else Formula(quoted(value), "") if isinstance(value, str) else value
        )

    def _functions(self, names: set[str], user: Source | None, frame: Mapping[str, Value]) -> dict[str, str]:
        """Define those of the names that are the course's functions, and return their new names."""
        found = {}
        for name in sorted(names):
            for source in filter(None, (user, *self.files)):
                if function := next((each for each in _functions_in(source) if each.name == name), None):
                    found[name] = self._defined(source, function, frame)
                    break
        return found

    def _defined(self, source: Source, function: s.Function, frame: Mapping[str, Value]) -> str:
        if function not in self._names:
            name = self._names[function] = f"{_OWN}{next(self._numbers)}_{function.name}"
            used = _names_used(function.body) - s.names_in(*function.parameters, *function.outputs)
            # A nested function sees the variables of the one around it.
            shared = sorted(used & frame.keys()) if function not in parse(source.text).body else []
            outside, self.settings = self.settings, []
            values = [f"{each} = {self._spelled(frame[each])};" for each in shared]
            start, self.settings = " ".join([";", *self.settings, *values]) * bool(shared), outside
            others = self._functions(used - set(shared), source, frame)
            self.definitions[function] = definition(source, function, name, others, start)
        return self._names[function]


def _functions_in(source: Source) -> list[s.Function]:
    return [node for node in s.descendants(*parse(source.text).body) if isinstance(node, s.Function)]


def _names_used(nodes: Sequence[s.Node]) -> set[str]:
    return {node.name for node in s.descendants(*nodes) if isinstance(node, s.Name | s.Handle)}
