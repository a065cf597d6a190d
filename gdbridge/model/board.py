"""The board of a course: one row for each function of the reference."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from gdbridge.model.check import Verdict

Status: TypeAlias = Literal[Verdict, "unported", "no-inputs", "ignored"]
LABELS = ("differ", "error", "agrees-if", "unsure", "no-inputs", "unported", "match", "ignored")  # in a board's order


@dataclass(frozen=True)
class Row:
    """One function or script. Code is named by its path within its folder, then a colon and the function.

    Its results have `reference` for their group.
    """

    reference: str
    candidate: str | None
    status: Status
    remark: str = ""  # a few words on why
    cases: int = 0
    lines: tuple[int, int] | None = None  # the statements of both sides that the cases reach, and all of them
    seconds: float = 0
    if_accepted: tuple[str, ...] = ()  # conventions
    if_mapped: tuple[str, ...] = ()  # as --map takes them
    proposed: str | None = None  # the likeliest candidate for a function that has none
    through: str | None = None  # the reference of another row, inside which this one first differs

    @property
    def label(self) -> str:
        """The status, in which an `unsure` that only awaits a person's word stands apart."""
        return "agrees-if" if self.status == "unsure" and (self.if_accepted or self.if_mapped) else self.status

    @property
    def share(self) -> str:
        """The share of lines that are reached, which is 100% only if all are."""
        return f"{100 * self.lines[0] // max(self.lines[1], 1)}%" if self.lines else ""


class DriverRun(NamedTuple):
    """A script or test file that was run for its calls."""

    file: str
    calls: int  # that were kept
    failure: str = ""


@dataclass(frozen=True)
class Board:
    rows: tuple[Row, ...]
    drivers: tuple[DriverRun, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        counts = Counter(row.label for row in self.rows)
        return ", ".join(f"{counts[label]} {label}" for label in LABELS if counts[label])
