"""The record of a graded submission, which is small and is stored as JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gdbridge.model.check import Verdict, gravest
from gdbridge.model.result import Cause

Status: TypeAlias = Literal["right", "wrong", "untouched", "failed", "missing", "ambiguous", "unsure", "unchecked"]
FOR_A_PERSON: tuple[Status, ...] = ("ambiguous", "unsure", "unchecked")


@dataclass(frozen=True)
class StoredDifference:
    """A Difference in a form that JSON can hold. Complex numbers, NaN and infinities are stored as text."""

    step: int | None
    variable: str
    index: tuple[int, ...]
    reference: float | str | None
    candidate: float | str | None


@dataclass(frozen=True)
class Mark:
    """One student's outcome on one exercise."""

    exercise: str
    points: float
    status: Status
    verdict: Verdict
    message: str
    file: str = ""
    causes: tuple[Cause, ...] = ()
    first_difference: StoredDifference | None = None
    place: str = ""  # the student's first line that parts from the reference

    @property
    def score(self) -> float | None:
        """Full points if the answer is right, 0 if it is not, or None if a person must decide.

        There is no partial credit, since wrong code can pass most cases.
        """
        return None if self.status in FOR_A_PERSON else self.points if self.status == "right" else 0.0

    @property
    def headline(self) -> str:
        score = "left for a person" if self.score is None else f"{self.score:g} of {self.points:g}"
        return f"{self.exercise}: {self.status}, {score}"


@dataclass(frozen=True)
class Grade:
    """One student's marks on all the exercises."""

    student: str
    marks: tuple[Mark, ...]
    key: str = ""  # a digest of everything that the grade depends on

    @property
    def verdict(self) -> Verdict:
        return gravest(mark.verdict for mark in self.marks)

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks)

    @property
    def score(self) -> float | None:
        """The total score, or None if any mark is left for a person."""
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return sum(scores) if len(scores) == len(self.marks) else None
