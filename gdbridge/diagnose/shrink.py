"""Shrinking a failure to small, round numbers that can be checked by hand."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TypeAlias

import numpy as np

from gdbridge.diagnose.proof import VISIBLE, Diagnosis, Hypothesis
from gdbridge.exercise.generate import significant
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case
from gdbridge.model.run import Run
from gdbridge.model.value import Sampled, element_count, floats_in

_Move: TypeAlias = Callable[[Case], list[Case]]  # simpler cases, the simplest first
_BY_HAND = 60  # numbers


def shrink(comparison: Comparison, case: Case, diagnosis: Diagnosis) -> Case:
    """Return the simplest case found that fails for the same causes. Each kind of move costs one batch."""
    reference, candidate = (side.variant() for side in comparison.sides)
    errs = bool(comparison.candidate.plain([case])[0].error)
    was_finite = _is_finite(comparison.candidate.plain([case])[0])  # a new NaN would be another failure
    for move in _moves(comparison, case):
        if not (options := move(case)):
            continue
        runs = list(zip(reference.plain(options), candidate.plain(options), strict=True))
        if any(run.fatal for pair in runs for run in pair):
            break
        same, covered = (
            Hypothesis.about(comparison, reference, candidate).holds(options, VISIBLE),
            diagnosis.covers(options),
        )
        for i, (a, b) in enumerate(runs):
            sound = not a.error and _is_finite(a) and (_is_finite(b) or not was_finite)
            if sound and bool(b.error) == errs and not same[i] and covered[i]:
                case = options[i]
                break
    return case


def _is_finite(run: Run) -> bool:
    values = tuple(value.values if isinstance(value, Sampled) else value for value in run.outputs.values())
    return all(np.isfinite(array).all() for array in floats_in(values))


def _moves(comparison: Comparison, start: Case) -> Iterator[_Move]:
    kinds, arrays = comparison.kinds, start.arrays
    # A change to an input that one side has in a form of its own would make a new difference.
    if any(element_count(start.inputs[name]) for name in comparison.inputs.separate):
        return
    for name in (name for name, kind in kinds.items() if kind == "count"):
        yield lambda case, name=name: [  # type: ignore[misc]
            case.changed({name: np.full((1, 1), float(count))})
            for count in (1, 2, 3, 5, 10)
            if count < arrays[name].item()
        ]
    # Axes of one length shrink together, as the rows of X and y must.
    for length in sorted({size for array in arrays.values() for size in array.shape if size > 2}):
        axes = {name: [size == length for size in array.shape] for name, array in arrays.items()}
        yield lambda case, axes=axes, length=length: _cuts(case, axes, length)  # type: ignore[misc]
    for name in (name for name in arrays if kinds[name] != "count"):
        yield lambda case, name=name: _roundings(case, name)  # type: ignore[misc]


def _cuts(case: Case, axes: dict[str, list[bool]], length: int) -> list[Case]:
    arrays = case.arrays
    # A table stays taller than wide, so that a fit stays determined.
    least = max(
        (a.shape[1] + 1 for n, a in arrays.items() if axes[n] == [True, False] and length > a.shape[1]), default=2
    )
    return [
        case.changed({n: a[tuple(slice(kept if cut else None) for cut in axes[n])] for n, a in arrays.items()})
        for kept in sorted({least, least + 1, least + 2, 10, 30})
        if least <= kept < length
    ]


def _roundings(case: Case, name: str) -> list[Case]:
    value = case.arrays[name]
    if value.size > _BY_HAND or np.iscomplexobj(value):
        return []
    rounded = [np.round(value) + 0.0] * (value.size > 1) + [significant(value, 1), significant(value, 2)]
    changes = list(takewhile(lambda simpler: not np.array_equal(simpler, value), rounded))
    return [case.changed({name: simpler}) for simpler in changes if simpler.any()]


def fits_by_hand(case: Case) -> bool:
    return case.size <= _BY_HAND and case.is_spelled
