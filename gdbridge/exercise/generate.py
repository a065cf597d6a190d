"""Seeded cases that find what obvious inputs hide."""

from functools import partial

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.exercise.definition import Exercise, Input
from gdbridge.model.case import Case, Kinds
from gdbridge.model.value import Array, Value, with_floats

DEFAULT_COUNT = 20
COUNT_LIMIT = 10_000
EXTREME_LIMIT = 40  # cases in one batch


def generated_cases(exercise: Exercise, first: Case, count: int, seed: int) -> list[Case]:
    """Return cases drawn from the declared sizes and ranges. Inputs with no range keep the first case's value."""
    drawn = {name: declared for name, declared in exercise.inputs.items() if declared.range}
    cases = []
    for number in range(_allowed(count) if drawn else 0):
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


def varied_cases(case: Case, count: int, seed: int, kinds: Kinds, exercise: Exercise | None = None) -> list[Case]:
    """Return cases near the user's own. Counts, labels and columns of ones stay as they are."""
    fixed = {name for name, kind in kinds.items() if kind == "count"}
    fixed |= {name for name, declared in exercise.inputs.items() if declared.whole} if exercise else set()
    cases = []
    for number in range(_allowed(count)):
        vary = partial(_vary, random=np.random.default_rng([seed, number]))
        inputs = {name: value if name in fixed else with_floats(value, vary) for name, value in case.inputs.items()}
        cases.append(Case(f"varied-{number + 1}", inputs, generated=True))
    return cases


def _vary(value: Array, random: np.random.Generator) -> Array:
    is_labels = value.size > 2 and value.size in value.shape and set(np.unique(value)) == {0, 1}
    if is_labels or np.iscomplexobj(value) or not value.size:
        return value
    if value.size == 1:  # a step size stays stable by shrinking
        return significant((value if value.any() else np.ones((1, 1))) * random.uniform(0.5, 1), 3)
    spread = np.abs(value).mean(axis=0) if len(value) > 1 else np.abs(value).mean()
    varied = significant(value + np.where(spread == 0, 1, spread) * random.uniform(-0.25, 0.25, value.shape), 4)
    return np.where(np.all(value == 1, axis=0) & (min(value.shape) > 1), value, varied)


def extreme_cases(case: Case, kinds: Kinds) -> tuple[list[Case], list[Case]]:
    """Return cases with one input changed a lot, to reach rare branches: mild ones, and ones that may hang."""
    changes = [(name, *_extremes(array, kinds[name] == "count")) for name, array in case.arrays.items() if array.size]
    batches = (
        [
            Case("extreme", {**case.inputs, name: value}, generated=True)
            for name, *values in changes
            for value in values[i]
        ]
        for i in (0, 1)
    )
    mild, harsh = (batch[:EXTREME_LIMIT] for batch in batches)
    return mild, harsh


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
    """Return the values rounded, so that they are short to print and type."""
    return np.array([float(f"{x:.{digits}g}") for x in values.flat]).reshape(values.shape)


def _allowed(count: int) -> int:
    if not 0 <= count <= COUNT_LIMIT:
        raise GdbridgeError(f"--generate is {count}; it should be from 0 to {COUNT_LIMIT:,}.")
    return count
