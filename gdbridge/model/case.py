"""A case: one set of inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from gdbridge.model.value import Array, Value, element_count, floats_in, formulas_in

Kind: TypeAlias = Literal["formula", "count", "number", "vector", "matrix", "other"]
"""What an input is over all cases. A count is a whole number that sets a size, an index or a number of steps."""

Kinds: TypeAlias = Mapping[str, Kind]


@dataclass(frozen=True)
class Inputs:
    """What is known of the inputs, whatever the case. They stand in the order of the reference's parameters."""

    kinds: Kinds
    sizes: Mapping[str, tuple[str, int]] = field(default_factory=dict)  # each named size, as an input and an axis
    defaulted: frozenset[str] = frozenset()  # those that a program may set for itself
    separate: frozenset[str] = frozenset()  # those that only a --map hands out, so the reference never gets them


@dataclass(frozen=True, eq=False)
class Case:
    """One set of inputs, under the names of the exercise or else of the reference's parameters."""

    name: str
    inputs: Mapping[str, Value]
    generated: bool = False
    notes: tuple[str, ...] = ()  # on where the inputs come from
    driver: str = ""  # the file whose call it is, or is a variation of

    @property
    def size(self) -> int:
        return element_count(self.inputs)

    @property
    def arrays(self) -> dict[str, Array]:
        """The inputs that are plain matrices of doubles."""
        plain = {name: v for name, v in self.inputs.items() if isinstance(v, np.ndarray) and v.ndim == 2}
        return {name: array for name, value in plain.items() for array in floats_in(value)}

    @property
    def is_spelled(self) -> bool:
        """Whether --set can give its functions."""
        return all(formula.is_spelled for formula in formulas_in(self.inputs))

    def changed(self, inputs: Mapping[str, Value]) -> "Case":
        return Case(self.name, {**self.inputs, **inputs}, self.generated, driver=self.driver)


def step_count(kinds: Kinds) -> str | None:
    """Return the name of the input that may set the number of steps: the count, if there is just one."""
    counts = [name for name, kind in kinds.items() if kind == "count"]
    return counts[0] if len(counts) == 1 else None
