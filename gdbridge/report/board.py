"""A course's board as text, and which of its rows get their findings shown."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath, PurePosixPath
from typing import TypeAlias

from gdbridge.model.board import Board, Row
from gdbridge.model.result import Report
from gdbridge.names import listed
from gdbridge.report.layout import Group, groups

Line: TypeAlias = list[tuple[str, str]]  # pieces of text, each with a style
COLOURS = {"match": "bold green", "differ": "bold red", "error": "bold magenta", "unsure": "bold yellow"}
COLOURS |= {"agrees-if": COLOURS["unsure"], **dict.fromkeys(("unported", "no-inputs", "ignored"), "bold")}
_NAME_WIDTH = 32
_LISTED = 60  # names of rows that have nothing more to say
_FAILURES = 6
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


def driver_lines(board: Board, width: int) -> Iterator[str]:
    """Yield where the inputs come from, and a line on each of the first drivers that failed."""
    names = _told_apart([each.file for each in board.drivers])
    if giving := [f"{names[each.file]} ({each.calls})" for each in board.drivers if each.calls]:
        yield f"The inputs are calls made by {listed(giving, _LISTED)}."
    if idle := [names[each.file] for each in board.drivers if not each.calls]:
        yield f"No call could be taken from {listed(idle, _LISTED)}."
    failed = sorted((each for each in board.drivers if each.failure), key=lambda each: not each.calls)
    for each in failed[:_FAILURES]:
        yield _cut(
            each.failure if each.failure.startswith(names[each.file]) else f"{names[each.file]}: {each.failure}",
            2 * width - 20,
        )
    if len(failed) > _FAILURES:
        yield f"{len(failed) - _FAILURES} more drivers failed. --format json and html say why."


def board_lines(board: Board, width: int) -> Iterator[Line]:
    """Yield a line for each row. Those that were not compared and have no remark are listed together."""
    names = {row.reference: short_name(row.reference) for row in board.rows}
    if max(map(len, names.values())) > _NAME_WIDTH:
        brief = _told_apart(list(names.values()))
        names = {key: brief[name] for key, name in names.items()}
    own = [row for row in board.rows if row.cases or row.remark]
    room = max((len(names[row.reference]) + 2 * bool(row.through) for row in own), default=0)
    yield from [[(f"{'':10}{'':{room}}  cases  lines", "dim")]] * bool(own)
    for row in own:
        start = f"{'  ' * bool(row.through) + names[row.reference]:{room}}  {row.cases or '':>5}  {row.share:>5}  "
        space = max(40, width - 10 - len(start))
        # The findings above have the whole of a compared row's remark.
        first, *rest = (
            [_cut(row.remark, space)] if row.cases and row.label != "agrees-if" else _wrapped(row.remark, space)
        )
        yield [(f"{row.label:10}", COLOURS[row.label]), (start, ""), (first, "dim")]
        yield from ([(" " * (10 + len(start)) + line, "dim")] for line in rest)
    for label in ("no-inputs", "unported", "ignored"):
        if others := [row for row in board.rows if row.label == label and not (row.cases or row.remark)]:
            text = f"{listed(_by_folder(others, board, names), _LISTED)}. {_REMEDIES.get(label, '')}"
            yield from (
                [(f"{label * (not i):10}", COLOURS[label]), (line, "")]
                for i, line in enumerate(_wrapped(text, width - 10))
            )


def _by_folder(rows: Sequence[Row], board: Board, names: Mapping[str, str]) -> list[str]:
    """Return the rows' names. In a long list, a folder that holds no other rows stands for all of its own."""
    listed_here = {row.reference for row in rows}
    mixed = {
        folder
        for row in board.rows
        if row.reference not in listed_here
        for folder in PurePosixPath(row.reference).parents
    }
    tops = {row: [f for f in PurePosixPath(row.reference).parents[:-1] if f not in mixed][-1:] for row in rows}
    counts = Counter(
        f"{top[0].name}/" if top and len(rows) > _FAILURES else names[row.reference] for row, top in tops.items()
    )
    return [f"{name} ({count})" if name.endswith("/") else name for name, count in counts.items()]


def _told_apart(paths: Sequence[str]) -> dict[str, str]:
    """Return each path with no more of its folders than tell it from the others."""
    parts = {path: PurePath(path).parts for path in paths}
    ends = Counter(own[-k:] for own in parts.values() for k in range(1, len(own) + 1))
    return {
        path: "/".join(next((own[-k:] for k in range(1, len(own)) if ends[own[-k:]] == 1), own))
        for path, own in parts.items()
    }


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(20, width), break_long_words=False, break_on_hyphens=False) or [""]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
