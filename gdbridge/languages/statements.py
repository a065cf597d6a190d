"""The statements of a staged copy whose values are recorded, and the numbered marks under which it logs them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from gdbridge.languages.outline import Source

Kind: TypeAlias = Literal["assign", "store", "show", "return", "test", "while", "for", "pass", "enter"]
"""A `store` sets a part of a variable. A `pass` starts each run through a `for` loop's body, and `enter` each call."""
Role: TypeAlias = Literal["part", "write", "end", "leave"]
"""A `part` of an expression, a variable as the statement leaves it, the `end` of a statement with any value that it
has, or the end of a call."""

_WORD = re.compile(r"[^\W\d]\w*|\d+(?:\.\d+)?|\*\*|[<>=!~]=|[-+*/^@<>]")
_SPELLINGS = {"**": "^", "@": "*", "dot": "*", "~=": "!="}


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
    indices: frozenset[str] = frozenset()  # those of its reads that stand in an index
    text: str = ""  # of the statement, or of a block's header

    @cached_property
    def words(self) -> frozenset[str]:
        """Its names, numbers and operators, with those that the two languages spell differently made alike."""
        return frozenset(_SPELLINGS.get(word, word.lower().replace("_", "")) for word in _WORD.findall(self.text))

    @cached_property
    def operators(self) -> list[str]:
        """Its operators, sorted, less + and -, which a shift of an index may account for."""
        words = (_SPELLINGS.get(word, word) for word in _WORD.findall(self.text))
        return sorted(word for word in words if not word[0].isalnum() and word[0] not in "+-_")

    @cached_property
    def hands_back(self) -> bool:
        """Whether it only returns variables. Octave does that on no line of its own."""
        return self.kind == "return" and (
            not self.line or (bool(self.reads) and self.reads <= self.whole and not self.computes)
        )

    @property
    def counts(self) -> bool:
        """Whether it only adds 1 to a variable, or takes 1 away."""
        return len(self.reads) == 1 and len(self.words) == 3 and self.words >= {"1"} and not self.words.isdisjoint("+-")

    @property
    def first_index(self) -> int:
        return int(self.source.language == "octave")

    @property
    def parents(self) -> Iterator["RecordedStatement"]:
        """The tests and loops that it is under, the innermost first."""
        statement = self
        while statement.parent:
            yield (statement := statement.parent)


class Mark(NamedTuple):
    statement: RecordedStatement
    role: Role
    variable: str = ""  # that is written, or that a part picks elements of
    reads: frozenset[str] = frozenset()  # of a part


@dataclass
class Marks:
    """The marks of all the files of one program."""

    every: list[Mark] = field(default_factory=list)

    def new(self, statement: RecordedStatement, role: Role, variable: str = "", reads: Iterable[str] = ()) -> int:
        """Return the number of a new mark."""
        self.every.append(Mark(statement, role, variable, frozenset(reads)))
        return len(self.every) - 1
