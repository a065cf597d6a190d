"""A course's board as text, and which of its rows get their findings shown."""

import textwrap
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TypeAlias

from gdbridge.model.board import Board, Row
from gdbridge.model.result import Report
from gdbridge.names import listed
from gdbridge.report.layout import Group, groups

Line: TypeAlias = list[tuple[str, str]]  # pieces of text, each with a style
COLOURS = {"match": "bold green", "differ": "bold red", "error": "bold magenta", "unsure": "bold yellow"}
COLOURS |= {"agrees-if": COLOURS["unsure"], **dict.fromkeys(("unported", "no-inputs", "ignored"), "bold")}
_NAME_WIDTH = 44
_LISTED = 60  # names of rows that have nothing more to say
_REMEDIES = {
    "unported": "To leave a function or a folder out, add --ignore NAME.",
    "no-inputs": "To give a function inputs, call it from a script or a test.",
}


def explained(report: Report, in_full: bool = False) -> list[Group]:
    """Return the groups of the rows that were compared. Unless `in_full`, only those with a finding of their own."""
    rows = {row.reference: row for row in report.board.rows} if report.board else {}
    compared = [group for group in groups(report) if rows[group.name].cases]
    return [
        g for g in compared if in_full or not (rows[g.name].through or rows[g.name].label in ("match", "agrees-if"))
    ]


def short_name(key: str) -> str:
    """Return a row's name without a function that is named as its file is."""
    file, _, function = key.partition(":")
    return file if PurePosixPath(file).stem == function else key


def driver_lines(board: Board) -> Iterator[str]:
    if board.drivers:
        yield f"Inputs come from {listed([f'{each.file} ({each.calls} calls)' for each in board.drivers], _LISTED)}."
    yield from (f"{each.file} did not run cleanly. {each.failure}" for each in board.drivers if each.failure)


def board_lines(board: Board, width: int) -> Iterator[Line]:
    """Yield a line for each row. Those that were not compared and have no remark are listed together."""
    own = [row for row in board.rows if row.cases or row.remark]
    names = {row.reference: "  " * bool(row.through) + short_name(row.reference) for row in own}
    room = min(_NAME_WIDTH, max(map(len, names.values()), default=0))
    yield from [[(f"{'':10}{'':{room}}  cases  lines", "dim")]] * bool(own)
    for row in own:
        start = f"{names[row.reference]:{room}}  {row.cases or '':>5}  {row.share:>5}  "
        yield [(f"{row.label:10}", COLOURS[row.label]), (start, ""), (_remark(row, width - 10 - len(start)), "dim")]
    for label in ("no-inputs", "unported", "ignored"):
        if rest := [
            short_name(row.reference) for row in board.rows if row.label == label and row.reference not in names
        ]:
            text = f"{listed(rest, _LISTED)}. {_REMEDIES.get(label, '')}"
            lines = textwrap.wrap(text, max(20, width - 10), break_long_words=False, break_on_hyphens=False)
            yield from ([(f"{label * (not i):10}", COLOURS[label]), (line, "")] for i, line in enumerate(lines))


def _remark(row: Row, room: int) -> str:
    """Return a row's remark, cut short if the findings above have it whole."""
    is_whole = not row.cases or row.label == "agrees-if" or len(row.remark) <= max(room, 40)
    return row.remark if is_whole else row.remark[: max(room, 40) - 3] + "..."
