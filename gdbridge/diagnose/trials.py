"""The variants that hypotheses are about: a side with repairs made, and an exercise's Python with mistakes put in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution.side import Side
from gdbridge.exercise.definition import Mistake
from gdbridge.languages.repairing import Mended, with_replacements
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Pins
from gdbridge.model.result import Cause
from gdbridge.model.run import Run


@dataclass(frozen=True, eq=False)
class Repaired:
    side: Side
    causes: tuple[Cause, ...] = ()
    lines: tuple[tuple[Path, int], ...] = ()  # of the first repair's edits


def repaired(start: Repaired, role: str, repairs: Iterable[Mended]) -> Iterator[Repaired]:
    """Yield `start` with each one further repair made."""
    for each in repairs:
        try:
            side = start.side.variant(program=each.program)
        except GdbridgeError:  # the edit does not parse where it stands
            continue
        cause = Cause(each.cause, role, f"{start.side.subject} {each.message}", each.place, each.diff)
        yield Repaired(side, _joined(start.causes, cause), start.lines or each.lines)


def _joined(causes: tuple[Cause, ...], new: Cause) -> tuple[Cause, ...]:
    """Return the causes with one more. One mistake made in two places is one cause, with both diffs."""
    if all(cause.id != new.id for cause in causes):
        return (*causes, new)
    return tuple(replace(c, repair=f"{c.repair}\n{new.repair}") if c.id == new.id else c for c in causes)


class Replays:
    """An exercise's Python twin, as it is and with its known mistakes put in. `pins` are the exercise's own."""

    def __init__(self, twin: Side, mistakes: list[Mistake], pins: Pins) -> None:
        self.twin = twin
        self.mistakes = mistakes
        self.pins = pins
        self._made: dict[tuple[Mistake, ...], Side | None] = {(): twin}

    def made(self, mistakes: tuple[Mistake, ...]) -> Side | None:
        """Return the twin with these mistakes, or None if one's edit leaves no place for another's."""
        if mistakes not in self._made:
            program = with_replacements(self.twin.program, [(mistake.find, mistake.replace) for mistake in mistakes])
            self._made[mistakes] = self.twin.variant(program=program) if program else None
        return self._made[mistakes]

    @cached_property
    def singles(self) -> dict[Mistake, Side]:
        """The twin with each one mistake."""
        found = {}
        for mistake in self.mistakes:
            if (side := self.made((mistake,))) is None:
                raise GdbridgeError(
                    f"The mistake {mistake.cause} finds no {mistake.find!r} in {self.twin.program.title}."
                )
            found[mistake] = side
        return found

    def runs(self, cases: Sequence[Case]) -> Iterator[tuple[Mistake, list[Run]]]:
        """Yield each mistake with what code that makes it does on the cases, steps included."""
        return ((mistake, side.runs(cases)) for mistake, side in self.singles.items())
