"""Varying the single numbers among a case's inputs, so that they keep their relations to each other and to any grid."""

from collections.abc import Sequence

import numpy as np

from gdbridge.exercise.generate import significant
from gdbridge.model.value import Array, is_whole

_TINY = 1e-2  # a smaller number is taken for a tolerance, and sets no scale for the others
_STEP_LIMIT = 5000  # steps that a span is taken to be divided into


def with_numbers_varied(
    old: Sequence[Array], new: Sequence[Array], fixed: Sequence[bool], random: np.random.Generator
) -> list[Array]:
    """Return the `new` arrays, in which the single numbers are still the `old` ones, with those varied too."""
    usable = [i for i, array in enumerate(old) if np.isrealobj(array) and array.size and np.isfinite(array).all()]
    numbers = [i for i in usable if old[i].size == 1]
    vectors = [i for i in usable if old[i].size > 1 and old[i].size in old[i].shape]
    ends = [
        (end(old[i]), end(new[i])) for i in vectors for end in (np.min, np.max) if np.all(np.diff(old[i].ravel()) > 0)
    ]
    values = _drawn(np.array([old[i].item() for i in numbers]), [fixed[i] for i in numbers], ends, random)
    varied = list(new)
    for i, value in zip(numbers, values, strict=True):
        varied[i] = np.full_like(old[i], value)
    spans = [i for i in usable if old[i].size <= 2]
    steps = [i for i in numbers if any(_divides(old[i].item(), old[j]) for j in spans)]
    if steps and not fixed[step := min(steps, key=lambda i: old[i].item())]:
        # A power of two divides its multiples exactly, so no count of steps is left on a knife's edge.
        size = 2 ** np.floor(np.log2(old[step].item() * 0.99))
        multiples = [i for i in spans if is_whole(np.round(old[i] / old[step].item(), 9))]
        is_free = all(is_whole(old[i] / size) for i in multiples if fixed[i])
        for i in multiples:
            varied[i] = old[i] if fixed[i] or not is_free else np.round(varied[i] / size) * size
        varied[step] = np.full_like(old[step], size) if is_free else old[step]
    elif steps:
        varied = [
            old[i] if i in spans and _divides(old[step].item(), old[i]) else each for i, each in enumerate(varied)
        ]
    return varied


def _divides(step: float, span: Array) -> bool:
    """Return whether a fraction fits a whole number of times into a number, as a step does into the end of a span."""
    count = round(float(np.abs(span).max()) / step, 9) if 0 < step < 1 else 0.0
    return 2 <= count <= _STEP_LIMIT and count.is_integer()


def _drawn(old: Array, fixed: list[bool], ends: list[tuple[float, float]], random: np.random.Generator) -> Array:
    """Return numbers a little smaller, so that a step size stays stable, and in their order among the grids' `ends`."""
    room = np.abs(old[np.abs(old) >= _TINY]).min(initial=1)
    before, is_plain = np.append(old, [a for a, _ in ends]), np.append(np.abs(old) >= _TINY, np.ones(len(ends), bool))
    counted = np.outer(is_plain, is_plain) & (np.minimum.outer(*[np.arange(len(before))] * 2) < len(old))
    for low in np.linspace(0.6, 0.98, 12):
        drawn = np.where(old == 0, room * random.uniform(0.1, 0.3, old.shape), old * random.uniform(low, 1, old.shape))
        new = np.where(fixed, old, significant(drawn, 3))
        after = np.append(new, [b for _, b in ends])
        if not (counted & np.less.outer(before, before) & np.greater_equal.outer(after, after)).any():
            return new
    return old
