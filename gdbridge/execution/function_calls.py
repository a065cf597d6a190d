"""Answering a Python worker that asks Octave for something: the value of a function, or random numbers."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, wire
from gdbridge.execution.calculator import calculator
from gdbridge.languages.octave.formulas import output_count
from gdbridge.languages.octave.to_python import translated
from gdbridge.model.value import Formula, Value, formulas_in

_translated, _output_count = lru_cache(maxsize=1024)(translated), lru_cache(maxsize=1024)(output_count)


class FunctionCalls:
    """Answers during one request. The worker may be confined, so it can name no code but that request's functions."""

    def __init__(self, request: Mapping[str, wire.Items]) -> None:
        self._request = request

    @cached_property
    def _formulas(self) -> dict[str, Formula]:
        columns = (tuple(items) for items in self._request.values() if not isinstance(items, np.ndarray))
        return {formula.code: formula for formula in formulas_in(tuple(columns))}

    def __call__(self, question: bytes) -> bytes:
        """Return the value with any translation into Python, or else the reason why there is none."""
        try:
            return wire.as_line(self._answer(wire.from_line(question)))
        except (GdbridgeError, ValueError, IndexError) as error:
            return wire.as_line(str(error))

    def _answer(self, question: Value) -> Value:
        code, *given = question if isinstance(question, tuple) else [None]
        arguments = [each for each in given if isinstance(each, np.ndarray) and each.dtype.kind in "fc"]
        if not isinstance(code, str) or code not in self._formulas or len(arguments) < len(given):
            raise ValueError("a function that is given as an input takes only numbers and arrays")
        try:
            return calculator().call(code, arguments, _output_count(code)), _translated(code)
        except GdbridgeError as error:
            if not install.is_present() and _translated(code):
                return None, _translated(code)
            raise ValueError(f"Octave cannot work out {self._formulas[code]} here: {error}") from None
