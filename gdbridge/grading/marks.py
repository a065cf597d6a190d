"""What is kept of a graded submission: small, plain, and written as JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gdbridge.model.check import Verdict, gravest
from gdbridge.model.result import Cause

Status: TypeAlias = Literal["right", "wrong", "untouched", "failed", "missing", "ambiguous", "unsure", "unchecked"]
FOR_A_PERSON: tuple[Status, ...] = ("ambiguous", "unsure", "unchecked")


@dataclass(frozen=True)
class Parting:
    """A Difference, with what JSON has no number for as text."""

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
    first_difference: Parting | None = None

    @property
    def score(self) -> float | None:
        """All or nothing, since wrong code can pass most cases. None is for a person to decide."""
        return None if self.status in FOR_A_PERSON else self.points if self.status == "right" else 0.0

    @property
    def headline(self) -> str:
        score = "left for a person" if self.score is None else f"{self.score:g} of {self.points:g}"
        return f"{self.exercise}: {self.status}, {score}"


@dataclass(frozen=True)
class Grade:
    student: str
    marks: tuple[Mark, ...]
    key: str = ""  # stands for all that the grade depends on

    @property
    def verdict(self) -> Verdict:
        return gravest(mark.verdict for mark in self.marks)

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks)

    @property
    def score(self) -> float | None:
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return sum(scores) if len(scores) == len(self.marks) else None
