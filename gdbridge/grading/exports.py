"""Grades for other programs: a spreadsheet and Gradescope."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from gdbridge.grading.marks import Grade, Mark
from gdbridge.printable import printable

_COLUMNS = ("", " status", " causes", " file", " message")


def spreadsheet(grades: Sequence[Grade]) -> bytes:
    """Return the grades as CSV. It starts with a byte order mark, without which Excel misreads accents."""
    rows = [["student", "total", *(mark.exercise + column for mark in grades[0].marks for column in _COLUMNS)]]
    for grade in grades:
        rows.append([grade.student, _number(grade.score)])
        for mark in grade.marks:
            causes = " ".join(cause.id for cause in mark.causes)
            rows[-1] += [_number(mark.score), mark.status, causes, mark.file, mark.message]
    text = io.StringIO()
    # Quoted, since a spreadsheet that splits at semicolons would otherwise start a cell in the middle of one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([_escaped(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _number(score: float | None) -> str:
    return "" if score is None else f"{score:.10g}"


def _escaped(cell: str) -> str:
    """Return a cell's text, escaped so that a spreadsheet does not run it as a formula."""
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith("\t") else text


def gradescope(grade: Grade) -> str:
    """Return a student's results.json for Gradescope. Its formats are set to text, since the default is HTML."""
    pending = grade.score is None
    results = {
        "score": sum(mark.score or 0 for mark in grade.marks),
        "output": "This score is not final: a person has yet to mark a part of the work." if pending else "",
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": {"needs_a_person": pending},
        "tests": [_test(mark) for mark in grade.marks],
    }
    return json.dumps(results, indent=1) + "\n"


def _test(mark: Mark) -> dict[str, Any]:
    causes = [f"{cause.id}{f' at {cause.place}' if cause.place else ''}: {cause.message}" for cause in mark.causes]
    where = [f"The values first go wrong at {mark.place}."] * bool(mark.place)
    output = printable("\n".join([mark.headline, mark.message, *where, *causes]))
    test = {"name": mark.exercise, "output": output, "visibility": "visible"}
    if mark.score is None:
        return test
    status = "passed" if mark.status == "right" else "failed"
    return {**test, "score": mark.score, "max_score": mark.points, "status": status}
