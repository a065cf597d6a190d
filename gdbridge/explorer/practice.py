"""Practice mode: a blank step table, and marks for what the student types in it."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from gdbridge.diagnose.trials import Replays
from gdbridge.explorer.controls import STEP_LIMIT
from gdbridge.judge.printed import NUMBER, Printed
from gdbridge.model.case import Case
from gdbridge.model.result import Result

_COLUMN_LIMIT = 6
_HAND_ERROR = 5e-4  # the relative error that working by hand with four decimals can cause


@dataclass(frozen=True)
class Blank:
    """A cell of the practice table, with its right answer."""

    step: int
    variable: str
    column: int
    answer: float

    @property
    def key(self) -> str:
        return f"{self.step}.{self.variable}.{self.column}"


@dataclass(frozen=True)
class CellMark:
    """The mark for what a student typed in one cell."""

    state: Literal["right", "near", "wrong"]
    hint: str = ""


def practice_columns(result: Result) -> list[tuple[str, int]]:
    """Return the (variable, column) pairs that the practice table shows."""
    return [(n, j) for n, s in result.steps.items() for j in range(s.reference.rows.shape[1])][:_COLUMN_LIMIT]


def blanks(result: Result, guide: int) -> list[Blank]:
    """Return the cells to fill in, row by row, with the answers that side `guide` gives."""
    found = []
    for name, column in practice_columns(result):
        series = (result.steps[name].reference, result.steps[name].candidate)[guide]
        for step in range(series.start, min(series.stop, STEP_LIMIT + 1)):
            found.append(Blank(step, name, column, float(series.rows[step - series.start, column].real)))
    return sorted(found, key=lambda blank: blank.step)


def marks(
    cells: list[Blank], typed: Mapping[str, str], mistaken: Callable[[Blank], Iterator[tuple[float, str]]]
) -> dict[str, CellMark]:
    """Return a mark for each cell that has something typed in it, by key.

    `mistaken` yields the values that known mistakes put in a cell, each with its explanation.
    """
    return {b.key: _mark(typed[b.key], b, mistaken) for b in cells if typed.get(b.key, "").strip()}


def steps_done(cells: list[Blank], given: Mapping[str, CellMark]) -> int:
    """Return the last step up to which every cell is right, or -1 if there is none."""
    wanting = [b.step for b in cells if b.key not in given or given[b.key].state != "right"]
    return min(wanting, default=cells[-1].step + 1 if cells else 0) - 1


def replayed(replays: Replays | None, case: Case, blank: Blank) -> Iterator[tuple[float, str]]:
    """Yield what each known mistake would put in a cell, with its explanation."""
    for mistake, (run,) in replays.runs([case]) if replays else ():
        series = run.steps.get(blank.variable)
        if series and series.start <= blank.step < series.stop and blank.column < series.rows.shape[1]:
            yield float(series.rows[blank.step - series.start, blank.column].real), mistake.message


def _mark(text: str, blank: Blank, mistaken: Callable[[Blank], Iterator[tuple[float, str]]]) -> CellMark:
    typed = _read(text)
    if typed is None:
        return CellMark("wrong", "Type a number such as 0.25, or a fraction such as 1/4.")
    if not math.isfinite(blank.answer):
        return CellMark("wrong", "The code has no finite value here.")
    if _is_right(typed, blank.answer):
        return CellMark("right")
    if typed.holds(blank.answer) or abs(typed.value - blank.answer) <= 10 * _HAND_ERROR * abs(blank.answer):
        return CellMark("near", "Close. Carry four decimals through the working.")
    message = next(
        (message for value, message in mistaken(blank) if math.isfinite(value) and _is_right(typed, value)), None
    )
    return CellMark(
        "wrong", f"You get {text.strip()} from a method that {message}" if message else "That is not it yet."
    )


def _read(text: str) -> Printed | None:
    parts = re.sub(r"\s", "", text).replace("−", "-").replace(",", ".").split("/")
    if len(parts) > 2 or not all(NUMBER.fullmatch(part) for part in parts):
        return None
    if len(parts) == 1:
        return Printed.read(parts[0]) if math.isfinite(float(parts[0])) else None
    return Printed(float(parts[0]) / float(parts[1]), 0) if float(parts[1]) else None


def _is_right(typed: Printed, answer: float) -> bool:
    """Return whether a typed number counts as the answer.

    It does if it is correctly rounded to at least three significant digits or to the table's four decimals, or if it is
    within the error of working by hand.
    """
    is_fine = typed.allowed <= 5e-3 * abs(answer) or (typed.allowed <= 5.1e-5 and abs(answer) >= 1e-3)
    return (is_fine and typed.holds(answer)) or abs(typed.value - answer) <= _HAND_ERROR * abs(answer) + 1e-14
