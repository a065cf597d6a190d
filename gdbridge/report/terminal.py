"""The text report: coloured on a terminal, plain when piped."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.board import Board
from gdbridge.model.result import Report, Result
from gdbridge.model.value import Value
from gdbridge.printable import printable
from gdbridge.report.board import COLOURS, Line, board_lines, driver_lines, explained, short_name
from gdbridge.report.layout import FAILURE_LIMIT, Cell, Group, Table, groups, output_table, step_table
from gdbridge.report.links import link_lines
from gdbridge.report.parting import parting_text

if TYPE_CHECKING:
    from rich.console import Console

_WIDTH = 110
_SOURCE_WIDTH = 200
_SHOWN_LIMIT = 100  # elements of a failing case's input


def render(report: Report) -> str:
    lines = ("".join(text for text, _ in line) for line in _TextReport(_WIDTH).lines(report))
    return "".join(printable(line).rstrip() + "\n" for line in lines)


def show(report: Report, console: "Console") -> None:
    """Print the report in colour, wrapped to the console's width."""
    from rich.text import Text

    for line in _TextReport(min(console.width, 140)).lines(report):
        console.print(Text.assemble(*((printable(text), style) for text, style in line)), soft_wrap=True)


@dataclass(frozen=True)
class _TextReport:
    width: int

    def lines(self, report: Report) -> Iterator[Line]:
        if report.board:
            yield from self.course(report, report.board)
            return
        found = groups(report)
        width = min(50, max((len(group.name) for group in found), default=0))
        details: list[Line] = []
        for group in found:
            yield from [[]] * bool(details)
            yield [
                (f"{group.verdict:7}", COLOURS[group.verdict]),
                (f"{group.name:{width}}  ", ""),
                (group.headline, "dim"),
            ]
            details = list(self.details(group, alone=len(found) == 1))
            yield from ([("  ", ""), *line] for line in details)
        if len(found) != 1 or report.message or report.unlisted_counts:
            yield from [[]] * bool(found)
            yield [(f"{report.verdict}: ", COLOURS[report.verdict]), (report.summary, "")]

    def course(self, report: Report, board: Board) -> Iterator[Line]:
        """Yield the findings of the root causes, then the drivers, and last the board, which stays in sight."""
        for group in explained(report)[:FAILURE_LIMIT]:
            yield [
                (f"{group.verdict:7}", COLOURS[group.verdict]),
                (f"{short_name(group.name)}  ", ""),
                (group.headline, "dim"),
            ]
            first = Group(group.name, [r for r in group.results if r.verdict in (group.verdict, "match")])
            yield from ([("  ", ""), *line] for line in self.details(first, alone=False, limit=1))
            yield []
        for text in (*driver_lines(board, self.width), *board.notes):
            yield from self.prose(text, "dim")
        yield from [[]] * bool(board.drivers or board.notes)
        yield from board_lines(board, self.width)
        yield from ([], [(f"{report.verdict}: ", COLOURS[report.verdict]), (report.summary, "")])

    def prose(self, text: str, style: str = "") -> Iterator[Line]:
        for paragraph in text.split("\n"):
            wrapped = textwrap.wrap(paragraph, max(20, self.width - 2), break_long_words=False, break_on_hyphens=False)
            yield from ([(line, style)] for line in wrapped)

    def details(self, group: Group, alone: bool, limit: int = FAILURE_LIMIT) -> Iterator[Line]:
        failures = sorted(group.failures, key=lambda each: not each[0].command) if limit == 1 else group.failures
        if alone and len(group.results) == 1 and not failures:
            yield from self.prose(group.results[0].message)
            yield from self.table(group.results[0])
        for result, count in failures[:limit]:
            yield from self.failure(result, count, named=len(group.results) > 1)
        if len(failures) > limit:
            yield from self.prose(f"{len(failures) - limit} more kinds of failure are in --format json.", "dim")
        if (alone or failures) and (links := link_lines(group.results[0])):
            yield []
            for heading, text in links:
                wrapped = textwrap.wrap(text, max(20, self.width - 13), break_long_words=False, break_on_hyphens=False)
                yield from ([(f"{f'{heading}:' * (not i):11}{line}", "dim")] for i, line in enumerate(wrapped))
        if group.notes and (alone or failures or any("other numbers" in note for note in group.notes)):
            yield []
            yield from (line for note in group.notes for line in self.prose(f"Note: {note}", "dim"))

    def failure(self, result: Result, count: int, named: bool) -> Iterator[Line]:
        shown = result.smallest or result
        yield []
        if result.smallest or (named and (result.verdict != "error" or count == 1)):
            others = f" (and {count - 1} more like it)" if count > 1 else ""
            smaller = ", made smaller" * bool(result.smallest)
            yield from self.prose(f"Case {result.name.rpartition('/')[2]}{others}{smaller}:", "dim")
        if result.command and shown.inputs:
            yield from self.prose(", ".join(_in_brief(given, _SHOWN_LIMIT) for given in shown.inputs.items()), "dim")
        yield from self.prose(shown.message, "bold")
        yield from self.table(shown)
        yield from self.parting(shown)
        for cause in result.causes:
            yield []
            where = (f" at {cause.place}" if cause.place else "") + ", and on the other side" * (cause.side == "both")
            yield from self.prose(f"Cause: {cause.id}{where}", "bold")
            yield from self.prose(cause.message)
            if cause.repair:
                yield from self.prose("This change makes the sides agree:")
                for line in cause.repair.split("\n")[2:]:
                    yield [(f"  {line}", {"+": "green", "-": "red"}.get(line[:1], "dim"))]
        if result.verdict == "error":
            if result.inputs and "error." not in result.message:
                yield from self.prose(
                    f"It was given {', '.join(_in_brief(given, 12) for given in result.inputs.items())}.", "dim"
                )
            for label, printed in zip(result.labels, result.printed, strict=True):
                if last := [line.strip()[:100] for line in printed.strip().splitlines()[-3:]]:
                    yield from self.prose(f"Printed by {label}: {' | '.join(last)}", "dim")
        if result.command:
            yield from ([], [(f"Reproduce: {result.command}", "")])  # never wrapped, so that it can be copied

    def parting(self, result: Result) -> Iterator[Line]:
        if not (found := parting_text(result)):
            return
        yield from ([], [("The sides part here:", "bold")])
        for entry in found.entries:
            yield [(f"  {entry.place}", "bold")]
            yield from ([(f"    {line.expandtabs(4):.{_SOURCE_WIDTH}}", "cyan")] for line in entry.text.splitlines())
            yield from [[(f"    {entry.gives}", "")]] * bool(entry.gives)
        yield from (line for remark in found.remarks for line in self.prose(remark))

    def table(self, result: Result) -> Iterator[Line]:
        """Yield a result's table, with as many columns as fit."""
        in_steps = not result.first_difference or result.first_difference.step is not None
        for limit in range(6, 1, -1):
            table = (in_steps and step_table(result, column_limit=limit)) or output_table(result)
            if not table:
                return
            lines = list(_drawn(table, result.labels))
            if max(sum(len(text) for text, _ in line) for line in lines) <= self.width - 2:
                break
        yield from ([], *lines)
        if table and table.columns_left_out:
            yield from self.prose(f"{table.columns_left_out} more columns are in --format json.", "dim")


def _in_brief(given: tuple[str, Value], limit: int) -> str:
    """Return an input with its value, or with its size if it has more than `limit` elements."""
    name, value = given
    if isinstance(value, np.ndarray) and value.size > limit:
        return f"{name}, {'x'.join(map(str, value.shape))}"
    return f"{name} = {as_text(value):.{25 * limit}}"


def _drawn(table: Table, labels: tuple[str, str]) -> Iterator[Line]:
    rows = [row for row in table.rows if row]
    names = [label.removeprefix("the ") for label in labels]
    first = max(len(text) for text in (table.corner, *(row[0] for row in rows)))
    widths = [
        max(len(header), *(len(cells[j].text) for row in rows for cells in (row[1], row[2]))) + 2
        for j, header in enumerate(table.headers)
    ]
    widths[0] += max(0, max(map(len, names)) + 2 - sum(widths))
    align = ">" if table.corner == "step" else "<"

    def line(label: str, sides: tuple[list[Cell], list[Cell]], style: str = "") -> Line:
        pieces = [(f"{label:{align}{first}}", style)]
        for cells in sides:
            pieces.append(("  |", "dim"))
            for cell, width in zip(cells, widths, strict=True):
                cut = len(cell.text) if cell.marked_from is None else cell.marked_from
                pieces += [(" " * (width - len(cell.text)) + cell.text[:cut], style), (cell.text[cut:], "bold red")]
        return pieces

    yield [
        (" " * first, ""),
        *(piece for n in names for piece in (("  |", "dim"), (f"  {n:{sum(widths) - 2}}", "bold"))),
    ]
    headers = [Cell(header) for header in table.headers]
    yield line(table.corner, (headers, headers), "bold")
    for row in table.rows:
        if row is None:
            yield [(f"{'...':{align}{first}}", "dim")]
        else:
            yield line(row[0], (row[1], row[2])) + [("  <- first", "bold red")] * (row[0] == table.marked_row)
