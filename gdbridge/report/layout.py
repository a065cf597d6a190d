"""What the text and HTML reports show: which results, and which rows and columns of their tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from gdbridge.judge.wording import decimals_to_tell, element_name, number
from gdbridge.model.check import Verdict, gravest
from gdbridge.model.result import Report, Result
from gdbridge.model.run import Series

FAILURE_LIMIT = 20  # shown in full for one group


@dataclass(frozen=True)
class Group:
    """Results that are reported together under one name."""

    name: str
    results: list[Result]

    @property
    def verdict(self) -> Verdict:
        return gravest(result.verdict for result in self.results)

    @property
    def headline(self) -> str:
        """The short summary beside the group's name, such as "2 of 20 cases"."""
        failing = sum(result.verdict != "match" for result in self.results)
        cases = f"{len(self.results)} case{'s' * (len(self.results) != 1)}"
        if failing:
            return f"{failing} of {cases}" if len(self.results) > 1 else ""
        digits = [result.digits for result in self.results if result.digits is not None and not result.causes]
        accepted = sorted({cause.id for result in self.results for cause in result.causes})
        return (
            cases + (f", to {int(min(digits))} digits" if digits else "") + "".join(f", {c} accepted" for c in accepted)
        )

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for result in self.results for note in result.notes))

    @property
    def failures(self) -> list[tuple[Result, int]]:
        """One result for each kind of failure, with the number of cases like it."""
        kinds: dict[object, list[Result]] = {}
        for result in self.results:
            if result.verdict != "match":
                difference = result.first_difference
                unexplained = (
                    difference.variable if difference and result.inputs else re.sub(r"\d+", "", result.message)
                )
                kinds.setdefault(tuple(c.id for c in result.causes) or (result.verdict, unexplained), []).append(result)
        return [
            (max(alike, key=lambda r: (bool(r.command), bool(r.where and r.where.agreed), bool(r.where))), len(alike))
            for alike in kinds.values()
        ]


def groups(report: Report) -> list[Group]:
    return [Group(name, list(results)) for name, results in groupby(report.results, lambda r: r.group or r.name)]


@dataclass(frozen=True)
class Cell:
    text: str
    marked_from: int | None = None  # the first character that differs from the other side's


@dataclass(frozen=True)
class Table:
    """A table of both sides' values. A row is (label, reference cells, candidate cells), or None for rows left out."""

    corner: str
    headers: list[str]
    rows: list[tuple[str, list[Cell], list[Cell]] | None]
    marked_row: str | None = None
    columns_left_out: int = 0


def step_table(result: Result, row_limit: int = 12, column_limit: int = 4) -> Table | None:
    """Return both sides' steps, cut down to those around the first difference, or None if there are no steps."""
    if not result.steps:
        return None
    difference = result.first_difference
    columns = [(name, j) for name, steps in result.steps.items() for j in range(steps.reference.rows.shape[1])]
    focus = (difference.variable, (*difference.index, 0)[0]) if difference else None
    kept = _around(range(len(columns)), columns.index(focus) if focus in columns else None, column_limit, head=1)
    shown = [columns[i] for i in kept]
    last = max(side.stop for steps in result.steps.values() for side in (steps.reference, steps.candidate))
    step = difference.step if difference else None
    decimals = _decimals(result)
    rows: list[tuple[str, list[Cell], list[Cell]] | None] = []
    previous = -1
    for k in _around(range(last), step, row_limit, head=3):
        rows += [None] * (k > previous + 1)
        pairs = [
            _cells(
                _at(result.steps[name].reference, k, j),
                _at(result.steps[name].candidate, k, j),
                decimals,
                step is not None and k >= step,
            )
            for name, j in shown
        ]
        rows.append((str(k), [a for a, _ in pairs], [b for _, b in pairs]))
        previous = k
    headers = [element_name(name, (j,) * (result.steps[name].reference.rows.shape[1] > 1)) for name, j in shown]
    return Table("step", headers, rows, None if step is None else str(step), len(columns) - len(shown))


def output_table(result: Result, row_limit: int = 8) -> Table | None:
    """Return a table of the output that differs or, on a match, of a few elements of each. Return None if empty."""
    difference, decimals = result.first_difference, _decimals(result)
    rows: list[tuple[str, list[Cell], list[Cell]] | None] = []
    for name, (a, b) in result.outputs.items():
        if a.shape != b.shape or (difference and difference.variable != name):
            continue
        at = int(np.ravel_multi_index(difference.index, a.shape)) if difference and difference.index else None
        previous = -1
        for i in _around(range(a.size), at, row_limit, head=2):
            rows += [None] * (i > previous + 1)
            first, second = _cells(a.flat[i].item(), b.flat[i].item(), decimals, difference is not None)
            rows.append((element_name(name, tuple(map(int, np.unravel_index(i, a.shape)))), [first], [second]))
            previous = i
    marked = element_name(difference.variable, difference.index) if difference else None
    return Table("output", ["value"], rows, marked) if rows else None


def _decimals(result: Result) -> int:
    d = result.first_difference
    if "decimals" in result.extra:  # as printed in notes
        return min(int(result.extra["decimals"]), 17)
    return 4 if d is None or d.reference is None or d.candidate is None else decimals_to_tell(d.reference, d.candidate)


def _around(every: range, focus: int | None, limit: int, head: int) -> Iterable[int]:
    """Return at most `limit` indices: the first `head`, the last, and as many around the focus as fit."""
    if len(every) <= limit:
        return every
    room = limit - head - 1
    start = every.stop - 1 - room if focus is None else min(max(head, focus - room // 2), every.stop - 1 - room)
    return [*every[:head], *every[start : start + room], every[-1]]


def _at(series: Series, step: int, column: int) -> complex | None:
    value = series.rows[step - series.start, column] if series.start <= step < series.stop else np.ma.masked
    return None if value is np.ma.masked else value.item()  # a printed table may have blank cells


def _cells(a: complex | None, b: complex | None, decimals: int, mark: bool) -> tuple[Cell, Cell]:
    first, second = ("" if value is None else number(value, decimals) for value in (a, b))
    if not mark or first == second or not (first and second):
        return Cell(first), Cell(second)
    same = next((i for i, (x, y) in enumerate(zip(first, second, strict=False)) if x != y), 0)
    same = same if len(first) == len(second) else 0
    return Cell(first, same), Cell(second, same)
