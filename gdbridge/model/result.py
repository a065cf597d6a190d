"""Results: what a comparison hands to the reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gdbridge.model.board import Board
from gdbridge.model.check import EXIT_STATUS, VERDICT_OF, Check, Difference, Verdict, deciding, gravest, verdict_of
from gdbridge.model.correspondence import Correspondence
from gdbridge.model.run import Series
from gdbridge.model.value import Array, Value

SIDES = ("reference", "candidate")
PROPOSAL = "proposed conventions"  # the subject of the check that stays undecided until they are accepted
PROPOSED_MAPS = "proposed maps"  # likewise, if there are maps among them


@dataclass(frozen=True)
class Cause:
    """A mistake proved by replay or repair. `side` is "reference", "candidate" or "both"."""

    id: str
    side: str
    message: str
    place: str | None = None
    repair: str | None = None  # a unified diff


class Shown(NamedTuple):
    """What a statement gave, in words, with the name of the variable if it set one."""

    name: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} = {self.value}" if self.name else self.value


class Line(NamedTuple):
    """A statement in a user's file, as it ran once. `place` is how messages name it."""

    file: Path
    number: int
    place: str
    text: str = ""
    shown: Shown | None = None
    during: str = ""  # the values of the variables of the loops around it


class Where(NamedTuple):
    """The first statements of the two sides that part."""

    reference: Line | None
    candidate: Line | None
    agreed: Line | None = None  # the candidate's last statement before that with a value that the reference has too
    also: tuple[tuple[Line, ...], tuple[Line, ...]] = ((), ())  # each side's lines that may be at fault instead

    def line(self, which: int) -> Line | None:
        return self.candidate if which else self.reference

    def without_values(self) -> "Where":
        """Return the lines alone, as they hold for another case."""
        ours, theirs = (line and line._replace(shown=None, during="") for line in (self.reference, self.candidate))
        return Where(ours, theirs, None, self.also)

    def without_reference(self) -> "Where":
        """Return it with nothing of the reference's source, not even a name."""
        shown = self.reference and self.reference.shown
        value = Line(Path(), 0, "", shown=shown._replace(name="")) if shown else None
        return Where(value, self.candidate, self.agreed, ((), self.also[1]))


class Unreached(NamedTuple):
    """A stretch of one side's lines that no case of a comparison reaches. `place` is how messages name its start."""

    side: str
    file: Path
    line: int
    last_line: int
    place: str


@dataclass(frozen=True, eq=False)
class Steps:
    """One step variable on both sides. `allowed` is what rounding can do, over the steps that both have."""

    reference: Series
    candidate: Series
    allowed: Series | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """The checks of one case, with all that a report needs to explain them. The verdict follows from the checks."""

    name: str
    checks: tuple[Check, ...]
    agreement: str = ""  # the message, if it is a match
    remark: str = ""  # follows the message, whatever the verdict
    causes: tuple[Cause, ...] = ()
    where: Where | None = None
    unreached: tuple[Unreached, ...] = ()
    steps: Mapping[str, Steps] = field(default_factory=dict)
    outputs: Mapping[str, tuple[Array, Array]] = field(default_factory=dict)
    texts: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the outputs that are text
    inputs: Mapping[str, Value] = field(default_factory=dict)
    correspondence: Correspondence | None = None
    notes: tuple[str, ...] = ()
    digits: float | None = None  # the fewest significant digits that agree
    labels: tuple[str, str] = ("reference", "candidate")
    group: str = ""  # results of one group share a line in the summary
    printed: tuple[str, str] = ("", "")  # what each side's code printed
    smallest: "Result | None" = None  # the same failure on the smallest input found
    command: str | None = None  # reproduces this result
    extra: Mapping[str, Any] = field(default_factory=dict)  # further JSON keys

    @classmethod
    def of(
        cls, name: str, verdict: Verdict, message: str, difference: Difference | None = None, **details: Any
    ) -> "Result":
        """Return a result that rests on a single check."""
        outcome = next(outcome for outcome, its_verdict in VERDICT_OF.items() if its_verdict == verdict)
        return cls(name, (Check(name, outcome, message, difference),), message, **details)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.checks)

    @property
    def message(self) -> str:
        check = deciding(self.checks)
        said = check.message if check else self.agreement if self.verdict == "match" else "There is nothing to compare."
        return said + self.remark

    @property
    def first_difference(self) -> Difference | None:
        check = deciding(self.checks)
        return check.difference if check else None

    @property
    def if_accepted(self) -> tuple[str, ...]:
        """The conventions that would make this a match."""
        links = self.correspondence
        return links.proposed if links and self.awaits_word and not links.guesses else ()

    @property
    def is_swamped(self) -> bool:
        """Whether it is `unsure` because rounding leaves some numbers in doubt."""
        doubts = (check for check in self.checks if check.outcome == "undecided" and check.subject != PROPOSAL)
        return self.verdict == "unsure" and any(check.difference for check in doubts)

    @property
    def awaits_word(self) -> bool:
        """Whether it would be a match, if a person accepted the conventions and maps that it rests on."""
        others = [check for check in self.checks if check.subject not in (PROPOSAL, PROPOSED_MAPS)]
        return bool(self.correspondence and self.correspondence.is_provisional and verdict_of(others) == "match")

    def with_check(self, check: Check) -> "Result":
        """Return the result with one more check, which gives the message if no other is graver."""
        return replace(self, checks=(check, *self.checks))

    def with_remark(self, remark: str) -> "Result":
        return replace(self, remark=self.remark + remark)


@dataclass(frozen=True, eq=False)
class Report:
    """The results of one command."""

    results: tuple[Result, ...] = ()
    message: str = ""
    unlisted_counts: Mapping[Verdict, int] = field(default_factory=dict)  # cases counted but not in `results`
    extra: Mapping[str, Any] = field(default_factory=dict)  # further JSON keys
    board: Board | None = None  # of a report on folders

    @property
    def counts(self) -> dict[Verdict, int]:
        return {
            verdict: sum(r.verdict == verdict for r in self.results) + self.unlisted_counts.get(verdict, 0)
            for verdict in EXIT_STATUS
        }

    @property
    def verdict(self) -> Verdict:
        return gravest(verdict for verdict, count in self.counts.items() if count)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    @property
    def summary(self) -> str:
        """The report's own message, or else the counts."""
        return self.message or ", ".join(f"{n} {verdict}" for verdict, n in self.counts.items() if n)
