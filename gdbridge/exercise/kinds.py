"""What kind each input is, and above all whether it is a count. This is the one place that decides."""

from collections.abc import Collection, Sequence

import numpy as np

from gdbridge.exercise.definition import Exercise, Input
from gdbridge.model.case import Case, Inputs, Kind
from gdbridge.model.value import Formula, is_whole


def describe_inputs(cases: Sequence[Case], exercise: Exercise | None, counts: Collection[str]) -> Inputs:
    """Return what is known of the inputs of some cases.

    An input is a count if it is one whole number in every case, and either the exercise declares it whole or, where
    it declares nothing, the input is among the `counts` that the reference's code uses as sizes, ranges or indices.
    """
    declared = exercise.inputs if exercise else {}
    kinds = {name: _kind(name, cases, declared.get(name), name in counts) for name in cases[0].inputs}
    sizes: dict[str, tuple[str, int]] = {}
    for name, each in sorted(declared.items(), key=lambda item: -len(item[1].shape or ())):
        sizes |= {
            size: (name, axis)
            for axis, size in enumerate(each.shape or ())
            if isinstance(size, str) and size not in sizes
        }
    return Inputs(kinds, sizes, frozenset(name for name, each in declared.items() if each.default is not None))


def _kind(name: str, cases: Sequence[Case], declared: Input | None, is_used_as_count: bool) -> Kind:
    values = [case.inputs[name] for case in cases]
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    if not arrays:
        return "formula" if isinstance(values[0], Formula) else "other"
    rank = len(declared.shape) if declared and declared.shape else max(sum(n != 1 for n in a.shape) for a in arrays)
    if rank:
        return "vector" if rank == 1 else "matrix"
    if any(name not in case.arrays for case in cases):  # a logical, or an integer type
        return "other"
    is_count = declared.whole if declared and (declared.whole or declared.range) else is_used_as_count
    return "count" if is_count and all(map(is_whole, arrays)) else "number"
