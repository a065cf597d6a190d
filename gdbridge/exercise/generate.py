"""Seeded cases that find what obvious inputs hide."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.exercise.definition import Exercise, Input
from gdbridge.languages.octave.formulas import multiplied, zero_away_from
from gdbridge.model.case import Case, Kinds
from gdbridge.model.value import Array, Formula, Value

DEFAULT_COUNT = 20
COUNT_LIMIT = 10_000
EXTREME_LIMIT = 40  # cases in one batch
_TYPED_LIMIT = 100_000


def generated_cases(exercise: Exercise, first: Case, count: int, seed: int) -> list[Case]:
    """Return cases drawn from the declared sizes and ranges. Inputs with no range keep the first case's value."""
    drawn = {name: declared for name, declared in exercise.inputs.items() if declared.range}
    cases = []
    for number in range(allowed_count(count) if drawn else 0):
        random = np.random.default_rng([seed, number])
        # Sizes take turns, so that a few cases meet every one.
        sizes = {name: low + number % (high - low + 1) for name, (low, high) in exercise.sizes.items()}
        inputs: dict[str, Value] = {}
        for name, declared in drawn.items():
            usual: list[int] = list(np.shape(first.inputs[name]))  # type: ignore[arg-type]
            shape = [sizes.get(s, usual[i]) if isinstance(s, str) else s for i, s in enumerate(declared.shape or ())]
            inputs[name] = _draw(declared, [*shape, 1, 1][:2], random, least=number == 0)
        cases.append(Case(f"generated-{number + 1}", {**first.inputs, **inputs}, generated=True))
    return cases


def _draw(declared: Input, shape: list[int], random: np.random.Generator, least: bool) -> Array:
    assert declared.range
    low, high = declared.range
    if declared.whole:
        values = random.integers(int(low), int(high), shape, endpoint=True).astype(float)
        if least and not declared.shape:
            values[:] = low  # a single step
    else:
        values = significant(random.uniform(low, high, shape), 3).clip(low, high)
    if declared.ones:
        values[:, 0] = 1
    return values


def extreme_cases(case: Case, kinds: Kinds) -> tuple[list[Case], list[Case]]:
    """Return cases with one input changed a lot, to reach rare branches: mild ones, and ones that may hang."""
    changes = [(name, *_extremes(array, kinds[name] == "count")) for name, array in case.arrays.items() if array.size]
    batches = (
        [
            Case("extreme", {**case.inputs, name: value}, generated=True, driver=case.driver)
            for name, *values in changes
            for value in values[i]
        ]
        for i in (0, 1)
    )
    mild, harsh = batches
    for factor in (10, -1):
        harsh += _with_functions(case, partial(multiplied, factor=factor), f"times {factor}")
    return mild[:EXTREME_LIMIT], harsh[:EXTREME_LIMIT]


def zero_cases(case: Case, kinds: Kinds) -> list[Case]:
    """Return cases with one function zero except near the case's numbers, as when a step lands on an exact root."""
    numbers = [array for name, array in case.arrays.items() if kinds[name] == "number" and np.isrealobj(array)]
    points = list(dict.fromkeys(x for array in numbers for x in array.ravel().tolist() if np.isfinite(x)))
    words = f"made zero except near {', '.join(f'{x:g}' for x in points)}"
    return list(_with_functions(case, partial(zero_away_from, points=points), words)) if points else []


def _with_functions(case: Case, change: Callable[[str], str], words: str) -> Iterator[Case]:
    """Yield the case with each function's code changed in turn. `words` say how, where it cannot be spelled."""
    for name, value in case.inputs.items():
        if isinstance(value, Formula) and (code := change(value.code)) != value.code:
            text = change(f"value = {value.text}")[len("value = ") :] if value.is_spelled else f"{value.text}, {words}"
            inputs = {**case.inputs, name: replace(value, text=text, code=code)}
            yield Case("extreme", inputs, generated=True, driver=case.driver)


def _extremes(value: Array, is_count: bool) -> tuple[list[Array], list[Array]]:
    if is_count:
        return [np.ones_like(value), np.full_like(value, 2), value + 1], []
    if value.size == 1:
        return [-value, value + 1, value - 1, value * 10], [value * 0, value * 1e15, value * 1e-15]
    return [-value, value[::-1], np.where(np.arange(value.size).reshape(value.shape), value, 0)], [
        value * 0,
        value * 1e15,
    ]


def significant(values: Array, digits: int) -> Array:
    """Return the values rounded, so that they are short to print and type. Very many are left as they are."""
    if values.size > _TYPED_LIMIT or np.iscomplexobj(values):
        return values
    return np.array([float(f"{x:.{digits}g}") for x in values.flat]).reshape(values.shape)


def allowed_count(count: int) -> int:
    """Return a number of cases to generate, once it is seen to be within the limit."""
    if not 0 <= count <= COUNT_LIMIT:
        raise GdbridgeError(f"--generate is {count}; it should be from 0 to {COUNT_LIMIT:,}.")
    return count
