"""Quantities: the linked numbers of two runs, in the one form that the rounding rules take."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gdbridge.correspond.alignment import Numbers, aligned
from gdbridge.model.correspondence import Correspondence, shared_steps
from gdbridge.model.run import Run
from gdbridge.model.value import EXACT_LIMIT, Array, is_whole

Key: TypeAlias = tuple[str, int | None]  # a quantity's name, and its loop


@dataclass(frozen=True, eq=False)
class Quantity:
    """Both sides' values as (steps, elements) arrays. An output is a single row, with no `start` and no `loop`."""

    name: str
    reference: Array
    candidate: Array
    start: int | None = None
    shape: tuple[int, ...] = ()
    loop: int | None = None

    @property
    def key(self) -> Key:
        return self.name, self.loop

    @cached_property
    def is_exact(self) -> bool:
        """Whether both sides hold nothing but whole numbers that a double holds exactly."""
        sides = self.reference, self.candidate
        return all(side.size and side.item(-1).real % 1 == 0 for side in sides) and all(
            is_whole(side) and np.abs(side).max(initial=0) <= EXACT_LIMIT for side in sides
        )


def quantities(correspondence: Correspondence, reference: Run, candidate: Run) -> list[Quantity]:
    """Return the step variables, and then the outputs whose shapes fit."""
    outputs = aligned(correspondence, reference, candidate).numbers
    return step_quantities(correspondence, reference, candidate) + output_quantities(outputs)


def step_quantities(correspondence: Correspondence, reference: Run, candidate: Run) -> list[Quantity]:
    found = []
    for link in correspondence.steps:
        if series := link.of(reference, candidate):
            start, stop = shared_steps(*series)
            a, b = (side.between(start, stop) for side in series)
            if stop > start:
                found.append(Quantity(link.name, a, b, start, a.shape[1:] if a.shape[1] > 1 else (), link.loops[0]))
    return found


def output_quantities(outputs: Iterable[Numbers]) -> list[Quantity]:
    fitting = ((name, a, b) for name, _, a, b, _ in outputs if a.shape == b.shape and a.size)
    return [Quantity(name, a.reshape(1, -1), b.reshape(1, -1), None, a.shape) for name, a, b in fitting]


def without_repeats(found: list[Quantity]) -> list[Quantity]:
    """Return the quantities less the outputs that only repeat the end of a step table, and are judged there."""
    tables = [quantity for quantity in found if quantity.start is not None]
    return [q for q in found if q.start is not None or not any(repeats(q, table) for table in tables)]


def repeats(output: Quantity, table: Quantity) -> bool:
    """Return whether an output is the last rows of a step table, on both sides."""
    size = output.reference.size
    return size % table.reference.shape[1] == 0 and all(
        np.array_equal(a.ravel(), b.ravel()[-size:], equal_nan=True)
        for a, b in ((output.reference, table.reference), (output.candidate, table.candidate))
    )
