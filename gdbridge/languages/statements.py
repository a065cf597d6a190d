"""The statements of a staged copy whose values are recorded, and the numbered marks under which it logs them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from gdbridge.languages.outline import Source

Kind: TypeAlias = Literal["assign", "store", "show", "return", "test", "while", "for", "pass", "enter"]
"""A `store` sets a part of a variable. A `pass` starts each run through a `for` loop's body, and `enter` each call."""
Role: TypeAlias = Literal["part", "pick", "write", "end", "leave"]
"""A `part` of an expression, a `pick` of some elements of a variable, a variable as the statement leaves it, the `end`
of a statement with any value that it has, or the end of a call."""


@dataclass(frozen=True, eq=False)
class RecordedStatement:
    source: Source
    line: int
    last_line: int
    kind: Kind
    parent: "RecordedStatement | None"  # the test or loop that it is under
    reads: frozenset[str] = frozenset()
    whole: frozenset[str] = frozenset()  # those of its reads of which it uses every element
    computes: bool = False  # it does more than pass on a value or write a literal
    exits: bool = False  # a test that can end its loop or its function


class Mark(NamedTuple):
    statement: RecordedStatement
    role: Role
    variable: str = ""


@dataclass
class Marks:
    """The marks of all the files of one program."""

    every: list[Mark] = field(default_factory=list)

    def new(self, statement: RecordedStatement, role: Role, variable: str = "") -> int:
        """Return the number of a new mark."""
        self.every.append(Mark(statement, role, variable))
        return len(self.every) - 1
