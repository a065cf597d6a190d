"""Source code in outline: the facts about a program that gdbridge needs, in one form for both languages."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from gdbridge.languages.statements import Mark

Language: TypeAlias = Literal["octave", "python"]
Action: TypeAlias = Literal["print", "format", "plot"]
Draws: TypeAlias = Literal["own", "shared", "logged"]
"""Whether code gets the random numbers that it would anyway, or those that both sides share, perhaps with a log."""
OFFSET = "+"  # stands among an index's names when the index is like k+1, end or -1


@dataclass(frozen=True)
class Source:
    """One file of code. A notebook's cells are joined, and `cells` holds the first line of each."""

    path: Path
    text: str
    language: Language
    python2: bool = False
    cells: tuple[int, ...] = ()
    # A notebook's other parts by name: its Octave cells, each file that it writes, and the path of each that it runs.
    files: tuple[tuple[str, "Source | Path"], ...] = ()

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line in the text."""
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def is_file_of(self, other: "Source") -> bool:
        """Return whether two sources come from one file, however their paths are spelled."""
        return self.path.name == other.path.name and os.path.realpath(self.path) == os.path.realpath(other.path)

    def place(self, line: int | None) -> str:
        """Return a line's place as messages give it: the file, any notebook cell, and the line."""
        if not line or line < 1:
            return self.path.name
        if cell := bisect_right(self.cells, line):
            return f"{self.path.name}, code cell {cell}, line {line - self.cells[cell - 1] + 1}"
        return f"{self.path.name}, line {line}"


@dataclass(eq=False)
class Statement:
    """What one statement does with variables. A loop or branch holds its header's reads and a body."""

    line: int
    node: Any  # the language's own syntax, for instrumenting
    kind: Literal["plain", "for", "while", "branch"] = "plain"
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # assigned whole
    parts: dict[str, set[str]] = field(default_factory=dict)  # assigned in part, with the index's names
    indexed: dict[str, set[str]] = field(default_factory=dict)  # read in part, likewise
    adds: bool = False  # s = s + e; that one read of s is left out of `reads`
    grows: bool = False  # appends to its target; likewise
    shows: set[str] = field(default_factory=set)  # printed
    leaves: bool = False  # break or return
    computes: bool = False  # holds arithmetic
    is_literal: bool = False  # assigns numbers or text as they are written
    bounds: set[str] = field(default_factory=set)  # give a range its ends, or an array its size
    compares: set[tuple[str, str]] = field(default_factory=set)  # names on the two sides of <, == and the like
    calls: list[tuple[str, list[set[str]]]] = field(default_factory=list)  # each with the names in each argument
    body: list["Statement"] = field(default_factory=list)

    @property
    def targets(self) -> set[str]:
        return self.writes | self.parts.keys()

    @property
    def is_loop(self) -> bool:
        return self.kind in ("for", "while")


def walk(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Yield each statement, and then those inside it."""
    for statement in statements:
        yield statement
        yield from walk(statement.body)


@dataclass(frozen=True, eq=False)
class Routine:
    """A function, or with an empty name a file's top-level code."""

    name: str
    source: Source
    line: int
    body: list[Statement]
    node: Any
    mentions: frozenset[str]  # every name in it, attributes included
    parameters: tuple[str, ...] = ()
    optional: frozenset[str] = frozenset()
    defaults: Mapping[str, object] = field(default_factory=dict)  # those that are literals
    outputs: tuple[str, ...] = ()
    outer: frozenset[str] = frozenset()  # names that it takes from the module, or declares global
    positional_only: tuple[str, ...] = ()
    options: Mapping[str, str] = field(default_factory=dict)  # name-value arguments, each with the struct that holds it
    skippable: frozenset[str] = frozenset()  # Octave parameters that get a default if they are passed as LEFT_OUT
    open_ended: bool = False  # it returns varargout, and its code does not show how many values that holds

    @cached_property
    def variables(self) -> frozenset[str]:
        """Its parameters, and all that it assigns to."""
        return frozenset({*self.parameters, *(name for statement in walk(self.body) for name in statement.targets)})


def reachable(entry: Routine, functions: Mapping[str, Routine]) -> list[Routine]:
    """Return the entry and all that it may call, nearest first."""
    found = [entry]
    for routine in found:
        called = (functions[name] for name in sorted(routine.mentions & functions.keys()))
        found.extend([other for other in called if other not in found])
    return found


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop in which each pass feeds the next."""

    routine: Routine
    statement: Statement
    state: tuple[str, ...]  # fed back from pass to pass
    results: tuple[str, ...]  # made afresh in each pass, and returned
    histories: tuple[str, ...]  # gain one entry in each pass
    steps_must_agree: bool  # its passes are the algorithm's own steps, not one way of walking through data

    @property
    def recorded(self) -> tuple[str, ...]:
        return self.state + self.results

    @cached_property
    def leaves_early(self) -> bool:
        return any(statement.leaves for statement in walk(self.statement.body))

    def sets(self, names: Sequence[str]) -> bool:
        """Return whether the loop sets any of these variables."""
        return any(not statement.targets.isdisjoint(names) for statement in walk(self.statement.body))

    def including(self, names: Sequence[str]) -> "Loop":
        """Return the loop with further variables recorded, as --trace asks."""
        more = [name for name in names if name not in self.recorded + self.histories]
        return replace(self, results=(*self.results, *more), steps_must_agree=True)


@dataclass(frozen=True)
class Argument:
    """One argument of a call that prints."""

    reads: frozenset[str] = frozenset()  # the names in it
    variable: str = ""  # the one variable that it is
    shifted: str = ""  # the one variable that it is, but for an added constant
    is_literal: bool = False
    text: str = ""  # its source, in Octave code


@dataclass(frozen=True)
class PrintCall:
    """A place where code prints, formats or plots values. A staged copy logs the values under the call's number."""

    source: Source
    line: int
    routine: str  # the function that it is in, or an empty name
    action: Action
    arguments: tuple[Argument, ...]  # empty where their number is not known until the code runs
    in_branch: bool = False
    texts: tuple[str, ...] = ()  # the literal strings in it


@dataclass(frozen=True)
class Recording:
    """What a staged copy records, beside what it returns."""

    loops: tuple[Loop, ...] = ()
    prints: bool = False
    variables: tuple[str, ...] = ()  # of a script, at its end
    draws: Draws = "own"
    branches: bool = False  # which of them it enters
    statements: bool = False  # what each of them computes
    calls: tuple[Routine, ...] = ()  # the functions whose arguments are saved; the code is then run as a driver


@dataclass(frozen=True)
class Staged:
    """What is known of a staged copy: the source behind each of its files, and its numbered print calls and marks."""

    origins: Mapping[str, Source]
    print_calls: Sequence[PrintCall] = ()
    marks: Sequence["Mark"] = ()


class Edit(NamedTuple):
    """A replacement for the text between two offsets."""

    start: int
    end: int
    text: str


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. They keep their order, and of two that overlap the first wins."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, text[done:]])
