"""An example: the values that a table or paragraph claims for one case of an exercise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gdbridge.notes.document import Document, Span
from gdbridge.notes.labels import Label
from gdbridge.notes.numerals import Numeral


@dataclass(frozen=True)
class CaseSelection:
    """The exercise, case and inputs that a directive, or the command line, ties an example to."""

    exercise: str | Path
    case: str | None = None
    inputs: Mapping[str, object] = field(default_factory=dict)
    data: str | Path | None = None
    columns: tuple[str, ...] = ()  # these replace the table's headers; "-" leaves a column out
    is_default: bool = False  # named on the command line


@dataclass(frozen=True)
class Vocabulary:
    """The names that an exercise's notes may use."""

    steps: tuple[str, ...]
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]  # those that are one number

    @property
    def results(self) -> tuple[str, ...]:
        return *self.steps, *self.outputs

    @property
    def names(self) -> tuple[str, ...]:
        return *self.results, *self.inputs


@dataclass(frozen=True, eq=False)
class Claim:
    """A value that the notes print at `span`.

    A claim with no numerals is a blank to fill in. `lead` holds the separators to write before it, where its row is too
    short to have that cell.
    """

    label: Label
    step: int | None  # None is the end of the run
    numerals: list[Numeral]
    span: Span
    lead: str = ""
    in_prose: bool = False


@dataclass(frozen=True, eq=False)
class Example:
    """The claims that one table or paragraph makes about one case."""

    document: Document
    start: int
    selection: CaseSelection
    claims: list[Claim]
    faults: tuple[str, ...] = ()  # parts that cannot be checked, and so keep the example from passing
    remarks: tuple[str, ...] = ()  # parts that are not checked, and need not be
    models: Mapping[Label, Numeral] = field(default_factory=dict)  # each column's numeral with the most decimals

    @property
    def name(self) -> str:
        return self.document.name(self.start)

    @property
    def is_blank(self) -> bool:
        return not self.faults and not any(claim.numerals for claim in self.claims)
