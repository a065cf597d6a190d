"""The correspondence: what is compared with what. It is made once for a pair, and holds for every case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from gdbridge.model.run import Run, Series
from gdbridge.model.value import Value

Basis: TypeAlias = Literal[
    "name", "synonym", "position", "label", "size", "map", "convention", "value", "only fit", "guess"
]
Shape: TypeAlias = Literal["given", "flat", "column", "row", "float", "int"]
Container: TypeAlias = Literal["array", "matrix", "frame", "list", "integers"]
Arrangement: TypeAlias = Literal[-1, 0, 1, "stride"]
# One --map: the reference's names, then the candidate's, which may end in "+1" or "-1".
Map: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]

CONVENTIONS = (
    *("output-order", "argument-order", "history-start", "history-last", "zero-based", "transposed", "diagonal"),
    *("pages-first", "column-signs", "row-vectors", "numpy-matrix"),
)
GUESS = "guess"  # among the conventions of a search, it allows the links that only a --map can confirm
OFFSET = "offset"  # the adjustment that a --map with +1 or -1 makes


@dataclass(frozen=True)
class Pins:
    """A person's word on a correspondence, from the command line and from the exercise."""

    accept: frozenset[str] = frozenset()  # conventions
    ignore: tuple[str, ...] = ()
    map: tuple[Map, ...] = ()
    optional: frozenset[str] = frozenset()  # outputs that the candidate may leave out
    paths: Mapping[str, str] = field(default_factory=dict)  # for a step variable, the output that holds it whole


@dataclass(frozen=True)
class Binding:
    """What one parameter, global or starting value of a program receives."""

    name: str  # the program's own
    inputs: tuple[str, ...]  # the case's; several are packed into one vector
    basis: Basis = "name"
    shape: Shape = "given"
    outer: bool = False  # a global, or a script's starting value, rather than an argument
    axis: int | None = None  # it receives the input's size along this axis
    element: int | None = None  # it receives this element of the input
    shift: int = 0  # added to the input, for code that counts from another base

    @property
    def input(self) -> str:
        return self.inputs[0]


@dataclass(frozen=True)
class Calling:
    """How one program is called."""

    bindings: tuple[Binding, ...] = ()
    container: Container = "array"
    output_count: int = 0  # to ask of Octave code that returns varargout
    conventions: frozenset[str] = frozenset()  # those that this way of calling rests on

    @property
    def taken(self) -> set[str]:
        """The inputs whose values reach the program."""
        return {name for binding in self.bindings if binding.axis is None for name in binding.inputs}


@dataclass(frozen=True)
class Part:
    """One side of a link: an output, an entry of one, or several outputs taken together.

    Several make a list, the columns of a `table`, or one flat run of numbers: `joined` end to end, or row by row
    as `columns`. The layout `every` joins all the outputs of a run, however many it has.
    """

    names: tuple[str, ...]
    layout: Literal["whole", "list", "table", "joined", "columns", "every"] = "whole"
    field: str | None = None  # of a struct or dict that is the only output

    def __str__(self) -> str:
        return self.field or ", ".join(self.names)

    def names_in(self, run: Run) -> tuple[str, ...]:
        return tuple(run.outputs) if self.layout == "every" else self.names

    def is_in(self, run: Run) -> bool:
        if self.field is None:
            return bool(run.outputs) and all(name in run.outputs for name in self.names_in(run))
        return isinstance(record := run.outputs.get(self.names[0]), Mapping) and self.field in record

    def of(self, run: Run) -> Value:
        """Return its value in a run that has it."""
        values = tuple(run.outputs[name] for name in self.names_in(run))
        if self.layout == "whole":
            value = values[0][self.field] if self.field and isinstance(values[0], Mapping) else values[0]
            return value.squeeze() if isinstance(value, np.ndarray) else value
        if self.layout == "joined":  # a loop may have printed arrays of unlike sizes
            values = tuple(entry for value in values for entry in (value if isinstance(value, tuple) else [value]))
        arrays = [value for value in values if isinstance(value, np.ndarray)]
        if self.layout == "list" or len(arrays) < len(values):
            return values
        if self.layout in ("table", "columns") and len({array.shape[:1] for array in arrays}) == 1:
            table = np.column_stack(arrays)
            return table.squeeze() if self.layout == "table" else table.ravel()
        return np.concatenate([array.ravel() for array in arrays]).squeeze()


@dataclass(frozen=True)
class OutputLink:
    reference: Part
    candidate: Part
    basis: Basis


@dataclass(frozen=True)
class Adjustment:
    """One convention at work on one linked array. `side` is 0 if the reference's array is changed, else 1."""

    convention: str
    side: int = 1
    axis: int = 0  # along which a history runs: 0 or -1
    entries: tuple[int | None, int | None] = (None, None)  # the slice of a history that is kept


@dataclass(frozen=True)
class StepLink:
    """Step variables that stand for each other. There are several names where scalars make up a vector."""

    reference: tuple[str, ...]
    candidate: tuple[str, ...]
    loops: tuple[int, int] = (0, 0)
    # Two right loops may be arranged differently: one is a pass ahead, or takes several for the other's one.
    arrangement: Arrangement = 0
    # A loop that is left mid-pass may or may not have updated its working state by then.
    skips_last: bool = False
    place: str = ""  # of the reference's loop, if it has several

    @property
    def where(self) -> str:
        """A sentence that says which loop is meant, if there is any doubt."""
        return f" That is in the loop at {self.place}." * bool(self.place)

    @property
    def name(self) -> str:
        return ", ".join(self.reference)

    def of(self, reference: Run, candidate: Run) -> tuple[Series, Series] | None:
        """Return both sides' steps, numbered alike, or None if they do not line up in these runs."""
        a, b = _joined(reference, self.loops[0], self.reference), _joined(candidate, self.loops[1], self.candidate)
        if a is None or b is None or a.rows.shape[1] != b.rows.shape[1]:
            return None
        if self.skips_last:
            a, b = (Series(side.rows[: max(1, len(side.rows) - 1)], side.start) for side in (a, b))
        if self.arrangement != "stride":
            start = b.start + self.arrangement
            return a, Series(b.rows[max(0, -start) :], max(0, start))
        fewer, more = sorted((a.stop - 1, b.stop - 1))
        if a.start or b.start or not fewer or more % fewer:
            return None
        return Series(a.rows[:: (a.stop - 1) // fewer]), Series(b.rows[:: (b.stop - 1) // fewer])


def _joined(run: Run, loop: int, names: tuple[str, ...]) -> Series | None:
    steps = run.loops[loop] if loop < len(run.loops) else {}
    parts = [steps[name] for name in names if name in steps]
    if len(parts) < len(names):
        return None
    if len(parts) == 1:
        return parts[0]
    start, stop = max(part.start for part in parts), min(part.stop for part in parts)
    return Series(np.hstack([part.between(start, stop) for part in parts]), start)


def shared_steps(a: Series, b: Series) -> tuple[int, int]:
    """Return the start and the stop of the steps that both series have."""
    start = max(a.start, b.start)
    return start, max(start, min(a.stop, b.stop))


@dataclass(frozen=True, eq=False)
class Correspondence:
    """What is compared with what. Pairs of values hold the reference's first."""

    functions: tuple[str, str] = ("", "")
    function_basis: Basis = "name"
    callings: tuple[Calling, Calling] = (Calling(), Calling())
    outputs: tuple[OutputLink, ...] = ()
    # By the array's name, such as p, s.index or c{:}.
    adjustments: Mapping[str, tuple[Adjustment, ...]] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict)  # the candidate's names for the reference's fields
    steps: tuple[StepLink, ...] = ()
    waived: Mapping[str, str] = field(default_factory=dict)  # the reference's results that need no link, with why
    extra: tuple[str, ...] = ()  # the candidate's outputs that stand for nothing
    pins: Pins = field(default_factory=Pins)
    signs_are_shared: bool = False  # the columns of U and V from one SVD can only change sign together
    notes: tuple[str, ...] = ()
    guesses: tuple[Map, ...] = ()  # the maps that it rests on and nobody has given

    @property
    def conventions(self) -> frozenset[str]:
        """All that the links rest on."""
        adjusted = {adjustment.convention for each in self.adjustments.values() for adjustment in each}
        reordered = {"output-order" for link in self.outputs if link.basis == "convention"}
        every = self.callings[0].conventions | self.callings[1].conventions | adjusted | reordered
        return every.intersection(CONVENTIONS)

    @property
    def proposed(self) -> tuple[str, ...]:
        """The conventions that nobody has accepted."""
        unaccepted = self.conventions - self.pins.accept
        return tuple(name for name in CONVENTIONS if name in unaccepted)

    @property
    def is_provisional(self) -> bool:
        """Whether it rests on a convention or a map that still needs a person's word. Then no case can be a match."""
        return bool(self.proposed or self.guesses)
