"""The JSON report. docs/reports.md lists its keys."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from gdbridge.model.board import Board
from gdbridge.model.result import SIDES, Report, Result, Where
from gdbridge.model.run import Series
from gdbridge.model.value import Formula, Sparse
from gdbridge.report.links import link_data

SCHEMA = 1
_ECHO_LIMIT = 10_000  # numbers; a larger input or output is given by its shape
_CHUNK = 20_000  # steps encoded at a time, which bounds memory


def render(report: Report) -> str:
    return "".join(pieces(report))


def pieces(report: Report) -> Iterator[str]:
    """Yield the report as pieces of ASCII text.

    Held as one string, a million steps would take more memory than computing them did.
    """
    whole = {"schema": SCHEMA, "verdict": report.verdict, "message": report.summary, "counts": report.counts}
    whole |= _board(report.board) if report.board else {}
    yield from _encode({**whole, **report.extra, "results": [_result(r) for r in report.results]})
    yield "\n"


def _board(board: Board) -> dict[str, Any]:
    pairs = [
        asdict(row) | {"lines": row.lines and dict(zip(("reached", "total"), row.lines, strict=True))}
        for row in board.rows
    ]
    return {"pairs": pairs, "drivers": [driver._asdict() for driver in board.drivers], "notes": board.notes}


def _result(result: Result) -> dict[str, Any]:
    outputs = {**result.outputs, **result.texts}
    return {
        "name": result.name,
        "group": result.group,
        "verdict": result.verdict,
        "message": result.message,
        "first_difference": result.first_difference and asdict(result.first_difference),
        "causes": [asdict(cause) for cause in result.causes],
        "where": result.where and {side: _line(result.where, i) for i, side in enumerate(SIDES)},
        "unreached": [
            {"side": each.side, "file": str(each.file), "line": each.line, "last_line": each.last_line}
            for each in result.unreached
        ],
        "steps": {side: {name: getattr(steps, side) for name, steps in result.steps.items()} for side in SIDES},
        "outputs": {side: {name: pair[i] for name, pair in outputs.items()} for i, side in enumerate(SIDES)},
        "correspondence": result.correspondence and link_data(result.correspondence),
        "if_accepted": result.if_accepted,
        "inputs": result.inputs,
        "labels": dict(zip(SIDES, result.labels, strict=True)),
        "digits": result.digits,
        "notes": result.notes,
        "smallest": result.smallest and _result(result.smallest),
        "command": result.command,
        **result.extra,
    }


def _line(where: Where, which: int) -> dict[str, Any] | None:
    if not (line := where.line(which)) or not line.number:
        return None
    also = [{"file": str(each.file), "line": each.number} for each in where.also[which]]
    return {"file": str(line.file), "line": line.number, "gives": line.shown and str(line.shown), "also": also}


def _encode(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for i, (key, entry) in enumerate(value.items()):
            yield f"{', ' if i else '{'}{json.dumps(key)}: "
            yield from _encode(entry)
        yield "}" if value else "{}"
    elif isinstance(value, list | tuple):
        for i, entry in enumerate(value):
            yield ", " if i else "["
            yield from _encode(entry)
        yield "]" if value else "[]"
    elif isinstance(value, Series):
        # Entry k is step k, so steps before a variable's first are null.
        rows = value.rows[:, 0] if value.rows.shape[1] == 1 else value.rows
        yield "[" + ", ".join(["null"] * value.start)
        for i in range(0, len(rows), _CHUNK):
            yield ", " * bool(i or value.start) + _strict(rows[i : i + _CHUNK])[1:-1]
        yield "]"
    elif isinstance(value, Sparse) or (isinstance(value, np.ndarray) and value.size > _ECHO_LIMIT):
        yield json.dumps({"shape": value.shape})
    else:
        yield _strict(value.squeeze() if isinstance(value, np.ndarray) and value.size == 1 else value)


def _strict(value: Any) -> str:
    """Return a value as strictly valid JSON, which has no bare NaN or Infinity."""
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    try:
        return json.dumps(plain, allow_nan=False)
    except (ValueError, TypeError):
        return json.dumps(_spelled(plain))


def _spelled(value: Any) -> Any:
    """Return a value with strings in place of what JSON has no number for."""
    if isinstance(value, list):
        return [_spelled(entry) for entry in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return str(value).strip("()") if isinstance(value, complex) else str(value) if isinstance(value, Formula) else value
