"""Recorded events as a report shows them: the line of source, and what it gave."""

from textwrap import dedent

import numpy as np

from gdbridge.diagnose.traces import Facts
from gdbridge.execution.events import Event
from gdbridge.judge.wording import decimals_to_tell, number
from gdbridge.model.result import Line, Shown
from gdbridge.model.value import Array

_IN_FULL = 6  # numbers; of a larger array one element is shown
_TEXT_LIMIT = 4  # lines
_APART = 1e-9  # relative


def line_of(event: Event | None, other: Event | None = None) -> Line | None:
    """Return an event's line. That of a function's start is the caller's, who gave the arguments."""
    at = event
    while at and at.statement.kind == "enter":
        at = at.caller
    if not (event and at and at.statement.line):
        return None
    statement, source = at.statement, at.statement.source
    text = source.text.split("\n")[statement.line - 1 : statement.last_line]
    text = text if len(text) <= _TEXT_LIMIT else [*text[: _TEXT_LIMIT - 1], text[0][: -len(text[0].lstrip())] + "..."]
    passes = [each for each in at.controls if each.statement.kind == "pass" and each.call is at.call]
    during = ", ".join(
        f"{name} = {_text(v, 4)}" for each in passes[::-1] for name, v in each.writes.items() if v.size == 1
    )
    return Line(
        source.path,
        statement.line,
        source.place(statement.line),
        dedent("\n".join(text)),
        _shown(event, other),
        during,
    )


def _shown(event: Event, other: Event | None) -> Shown | None:
    kind = event.statement.kind
    if kind in ("test", "while"):
        return Shown("", "true" if event.outcome else "false")
    if kind == "for":
        passes = int(event.result.item().real) if event.result.size == 1 else None
        return None if passes is None else Shown("", f"{passes} pass{'es' * (passes != 1)}")
    ours, theirs = _values(event), _values(other) if other else []
    if not ours:
        return None
    name, value = next((each for each in ours if not any(_apart(each[1], its) is None for _, its in theirs)), ours[0])
    rivals = [
        its for _, its in theirs if its.size == value.size and not any(_apart(own, its) is None for _, own in ours)
    ]
    at = _apart(value, rivals[0]) if rivals else None
    decimals = 4 if at is None else decimals_to_tell(value.flat[at].item(), _laid_out(rivals[0], value).flat[at].item())
    if value.size <= _IN_FULL:
        return Shown(name, _text(value, decimals))
    if at is None:
        size = "x".join(map(str, value.squeeze().shape))
        return Shown(name, f"{_text(value.ravel()[:3], 4)[:-1]}, ...] ({size})")
    base, shape = event.statement.first_index, value.squeeze().shape
    index = ", ".join(str(i + base) for i in np.unravel_index(at, shape))
    element = (f"{name}({index})" if base else f"{name}[{index}]") if name else f"element {index}"
    return Shown(element, _text(value.flat[at : at + 1], decimals))


def _values(event: Event) -> list[tuple[str, Array]]:
    named = [(name, value) for name, value in event.writes.items() if value.size]
    return named or [("", value) for value in Facts(event).values]


def _laid_out(array: Array, like: Array) -> Array:
    return (array.T if array.shape != like.shape else array).reshape(like.shape)


def _apart(value: Array, other: Array) -> int | None:
    """Return the first place at which two arrays differ, or None if they are the same."""
    if value.size != other.size:
        return 0
    is_same = np.isclose(
        value,
        _laid_out(other, value),
        _APART,
        _APART * np.abs(np.nan_to_num(value, posinf=0, neginf=0)).max(),
        equal_nan=True,
    )
    return None if is_same.all() else int(is_same.argmin())


def _text(value: Array, decimals: int) -> str:
    """Return a few numbers as text, whole ones without decimals."""
    is_whole = bool(np.all((value == np.round(value)) & (np.abs(value) < 1e7)))
    rows = np.atleast_2d(value.squeeze()).tolist()
    text = "; ".join(
        ", ".join(f"{x.real + 0:.0f}" if is_whole and not x.imag else number(x, decimals) for x in row) for row in rows
    )
    return text if value.size == 1 else f"[{text}]"
