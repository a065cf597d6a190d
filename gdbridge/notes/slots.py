"""Placing each printed number on one element of one variable, once the run has shown their sizes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.judge.wording import element_name
from gdbridge.model.run import Series
from gdbridge.model.value import Array, Value
from gdbridge.names import alike, meaning
from gdbridge.notes.examples import Claim, Example
from gdbridge.notes.numerals import Numeral


@dataclass(frozen=True, eq=False)
class Slot:
    """One element of a variable at one step, and the numeral printed for it.

    The step is None for an output, an input, or the end of the run.
    """

    claim: Claim
    step: int | None
    index: tuple[int, ...]  # empty where the variable is one number
    numeral: Numeral | None

    @property
    def variable(self) -> str:
        return self.claim.label.variable

    @property
    def what(self) -> str:
        """The element's name and step for a message, with the index counted as the notes count it."""
        label = self.claim.label
        forms = {None: "{}_{}", 0: "{}_{}", 1: "{}({})"}
        own = self.index and label.index is not None
        name = forms[label.base].format(label.variable, label.index) if own else element_name(self.variable, self.index)
        return name + ("" if self.step is None else f" at step {self.step}")


@dataclass(frozen=True, eq=False)
class Values:
    """What one side computed for a case."""

    steps: Mapping[str, Series]
    outputs: Mapping[str, Array]
    inputs: Mapping[str, Value] = field(default_factory=dict)

    def of(self, variable: str, step: int | None) -> Array | None:
        """Return the variable's elements at a step, or None if there are none. A step of None means the run's end."""
        series = self.steps.get(variable)
        if series and step is not None:
            return series.between(step, step + 1)[0] if series.start <= step < series.stop else None
        if series and len(series.rows):  # an output of the same name may be the whole history
            return np.ravel(series.rows[-1])
        if variable in self.outputs:
            return self.outputs[variable].ravel()
        given = self.inputs.get(variable)
        return given.ravel() if isinstance(given, np.ndarray) else None

    def at(self, slot: Slot, step: int | None = None) -> complex | None:
        """Return the slot's value, at another step if one is given, or None if there is no such value."""
        elements = self.of(slot.variable, slot.step if step is None else step)
        index = (*slot.index, 0)[0]
        return elements[index].item() if elements is not None and index < len(elements) else None

    def is_input(self, variable: str) -> bool:
        return variable not in self.steps and variable not in self.outputs


def step_of(claim: Claim) -> int | None:
    """Return the step that a claim is about, allowing for a label such as theta^(2) or x_{k+1}."""
    step = claim.step if claim.label.step is None else claim.label.step
    return None if step is None else step + claim.label.shift


def placed(example: Example, values: Values) -> tuple[list[Slot], list[str]]:
    """Return the example's slots, and messages about the claims that cannot be given any."""
    subscripts: dict[str, set[int]] = {}
    for claim in example.claims:
        if claim.label.index is not None and claim.label.base != 1:
            subscripts.setdefault(claim.label.variable, set()).add(claim.label.index)
    slots: list[Slot] = []
    faults: dict[str, str] = {}  # each kind once, at its first place
    for claim in example.claims:
        try:
            slots += _slots(claim, values, subscripts.get(claim.label.variable, set()))
        except GdbridgeError as error:
            faults.setdefault(str(error), f"{example.document.place(claim.span.start)}: {error}")
    return slots, list(faults.values())


def _slots(claim: Claim, values: Values, subscripts: set[int]) -> list[Slot]:
    logged = next((name for name in values.steps if alike(name, claim.label.variable)), None)
    is_history = claim.label.variable in values.outputs.keys() - values.steps.keys()
    if logged and is_history and claim.step is not None and len(claim.numerals) < 2:
        claim = replace(claim, label=replace(claim.label, variable=logged))  # a row of J_history is that step's J
    label, name, step = claim.label, claim.label.variable, step_of(claim)
    elements = values.of(name, None)
    if elements is None:
        raise GdbridgeError(f"the Octave and the Python do not both give {name} as numbers, so it cannot be checked.")
    size, index = len(elements), label.index
    if name in values.steps and size == 1 and index is not None and (claim.in_prose or claim.step is None):
        step, index = index, None  # x_2 of a single number is its second iterate
    if name not in values.steps:
        last = max((series.stop - 1 for series in values.steps.values()), default=step)
        if step not in (None, last) and not values.is_input(name):
            raise GdbridgeError(f"{name} is known only at the end of the run, not at step {step}.")
        step = None
    numerals: list[Numeral | None] = [*claim.numerals] or [None] * (size if index is None else 1)
    if len(numerals) != (size if index is None else 1):
        wanted = f"{name} has {size}" if index is None else f"one element of {name} is meant"
        raise GdbridgeError(f"the count of numbers printed is {len(numerals)}, but {wanted}. Write a list as (1.5, 2).")
    if index is None:
        return [Slot(claim, step, (i,) * (size > 1), numeral) for i, numeral in enumerate(numerals)]
    # Parameters count from theta_0 unless the notes show otherwise; other vectors from 1.
    from_zero = 0 in subscripts or (meaning(name) == "parameters" and size not in subscripts)
    index -= int(not from_zero) if label.base is None else label.base
    if not 0 <= index < size:
        raise GdbridgeError(f"{name} has no element {label.index}: its size in this case is {size}.")
    return [Slot(claim, step, (index,) * (size > 1), numerals[0])]
