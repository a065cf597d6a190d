"""Checks, and the one place where they become a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["match", "differ", "error", "unsure"]
Outcome: TypeAlias = Literal["agrees", "differs", "missing", "undecided", "waived", "failed"]
EXIT_STATUS: dict[Verdict, int] = {"match": 0, "differ": 1, "error": 2, "unsure": 3}
GRAVITY: tuple[Verdict, ...] = ("differ", "error", "unsure", "match")
VERDICT_OF: dict[Outcome, Verdict] = {
    "agrees": "match",
    "differs": "differ",
    "missing": "differ",
    "failed": "error",
    "undecided": "unsure",
}


@dataclass(frozen=True)
class Difference:
    """Where two sides first part. `index` counts from 0; a value is None where a side has no number there."""

    step: int | None
    variable: str
    index: tuple[int, ...] = ()
    reference: complex | None = None
    candidate: complex | None = None


@dataclass(frozen=True)
class Check:
    """The outcome of one link on one case. It is `failed` if the code could not be run."""

    subject: str
    outcome: Outcome
    message: str = ""
    difference: Difference | None = None


def gravest(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the verdict of several together. Of none it is `error`, since nothing was compared."""
    return min(verdicts, key=GRAVITY.index, default="error")


def verdict_of(checks: Sequence[Check]) -> Verdict:
    """Return the verdict that follows from a case's checks. A waived check counts for nothing."""
    return gravest(VERDICT_OF[check.outcome] for check in checks if check.outcome != "waived")


def deciding(checks: Sequence[Check]) -> Check | None:
    """Return the first check that keeps a case from being a match as gravely as any does."""
    verdict = verdict_of(checks)
    return next((check for check in checks if verdict != "match" and VERDICT_OF.get(check.outcome) == verdict), None)
