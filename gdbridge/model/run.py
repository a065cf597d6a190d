"""A run: what one program did on one case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gdbridge.model.value import Array, Value


@dataclass(frozen=True, eq=False)
class Series:
    """One variable over the steps: `rows[i]` holds its elements at step `start + i`."""

    rows: Array
    start: int = 0

    @property
    def stop(self) -> int:
        return self.start + len(self.rows)

    def between(self, start: int, stop: int) -> Array:
        return self.rows[start - self.start : stop - self.start]


@dataclass(frozen=True)
class Origin:
    """Where an output comes from, if the program does not return it."""

    how: Literal["changed", "printed", "plotted", "variable", "working"]  # the last two are variables of a script
    variable: str = ""  # the variable that it is, if it is one
    label: str = ""  # the words printed before it
    place: str = ""
    is_result: bool = True  # not so for a setting that is echoed, a working variable or the numbers of a plot's points
    is_counter: bool = False  # it only numbers the rows that a loop prints, or is the evenly spaced x of a plot
    expression: tuple[str, str] = ("", "")  # in Octave code: the function that prints it, and its source there
    times: int = 1  # how often it was printed; the value then has a row for each time
    is_echo: bool = False  # it is a setting or an input, as it was given
    is_x: bool = False  # it is plotted along the horizontal axis
    directions: tuple[int, ...] = ()  # in which its curve was drawn each time: 1, -1, or 0 for neither


@dataclass(frozen=True)
class Words:
    """The text that a program printed, piece by piece, in lower case and with no punctuation but signs."""

    said: tuple[str, ...] = ()
    chosen: frozenset[str] = frozenset()  # the pieces that are results: computed, or printed alone by a branch
    possible: frozenset[str] = frozenset()  # the pieces that its branches can print


class Draw(NamedTuple):
    """A request for random numbers. An empty `kind` stands for draws that could not be shared."""

    kind: str
    sizes: tuple[int, ...]  # with no 1 among them
    place: str


@dataclass(frozen=True, eq=False)
class Run:
    """What one program did on one case. Arrays among the outputs have no axis of length 1."""

    outputs: Mapping[str, Value] = field(default_factory=dict)  # in the order returned or printed
    origins: Mapping[str, Origin] = field(default_factory=dict)  # of the outputs that are not returned
    loops: tuple[Mapping[str, Series], ...] = ()  # each recorded loop's step variables
    error: str | None = None
    printed: str = ""
    words: Words = Words()
    given: Mapping[str, Array] = field(default_factory=dict)  # the values that a script starts from
    random: bool = False  # it may have drawn random numbers
    draws: tuple[Draw, ...] = ()  # if they were logged
    ranges: Array | None = None  # a column for each random choice: its uniform number, and how many values it had
    reached: frozenset[int] = frozenset()  # the numbers of the branches that it has entered
    fatal: bool = False  # the process was lost: a time-out, a crash, runaway memory
    no_steps: str = ""  # why `loops` has no variables
    notes: tuple[str, ...] = ()  # on how it was run: in which Python, and with which idioms of an older NumPy

    @property
    def steps(self) -> dict[str, Series]:
        """The step variables of all loops. Of two with one name, the later loop's counts."""
        return {name: series for loop in self.loops for name, series in loop.items()}

    def is_result(self, output: str) -> bool:
        """Return whether an output must be accounted for when this run is the reference's."""
        return output not in self.origins or self.origins[output].is_result

    def expression_of(self, output: str) -> tuple[str, str]:
        """Return the function that gives an output, if not the entry, and the Octave that it is there, if known."""
        routine, source = self.origins[output].expression if output in self.origins else ("", "")
        return routine, source or (self.variable_of(output) if output.isidentifier() else "")

    def variable_of(self, output: str) -> str:
        """Return the name of the variable behind an output, or an empty name if there is none."""
        return self.origins[output].variable if output in self.origins else output
