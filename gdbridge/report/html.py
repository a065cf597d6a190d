"""The HTML report: one file, with no scripts and nothing to fetch."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.check import GRAVITY
from gdbridge.model.result import Report, Result
from gdbridge.model.value import Value
from gdbridge.printable import printable
from gdbridge.report.board import explained, short_name
from gdbridge.report.figures import figures
from gdbridge.report.layout import FAILURE_LIMIT, Group, Table, groups, output_table, step_table
from gdbridge.report.links import link_lines
from gdbridge.report.parting import parting_text
from gdbridge.report.step_figures import sweep_maps
from gdbridge.svg import Figure

_FIGURE_BUDGET = 150_000  # characters; the gravest results are drawn first
_TABLE_LIMIT = 200
_INPUT_LIMIT = 60  # elements written out
_PRINTED_LIMIT = 2000  # characters


@dataclass(frozen=True)
class ShownResult:
    """A result with its table and figures.

    `shown` is the result of its smallest case if it has one, and otherwise the result itself. `alike` counts the cases
    that fail in the same way.
    """

    result: Result
    shown: Result
    alike: int
    table: Table | None
    figures: list[Figure]


@cache
def templates(*packages: str) -> jinja2.Environment:
    """Return a Jinja environment with the report's templates and those of `packages`."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (*packages, __package__)]),
        autoescape=True,
        auto_reload=False,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        input_text=_input_text, tail=_tail, link_lines=link_lines, parting_text=parting_text, short_name=short_name
    )
    return environment


def render(report: Report) -> str:
    found = (
        explained(report, in_full=True)
        if report.board
        else sorted(groups(report), key=lambda group: GRAVITY.index(group.verdict))
    )
    findings, abridged = _findings(found)
    sections = list(zip(found, findings, strict=True))
    maps = sweep_maps(report.extra["map"]) if report.extra.get("map") else []
    return (
        templates().get_template("report.html").render(report=report, sections=sections, maps=maps, abridged=abridged)
    )


def table_of(result: Result, row_limit: int = 14) -> Table | None:
    """Return the table of steps, or that of the outputs if an output differs first or there are no steps."""
    in_steps = not result.first_difference or result.first_difference.step is not None
    return (step_table(result, row_limit) if in_steps else None) or output_table(result)


def _findings(found: list[Group]) -> tuple[list[list[ShownResult]], bool]:
    """Return the results to show for each group, and whether any lost its figures or table to the size limits.

    A group that matches shows its first case.
    """
    budget, count, abridged = _FIGURE_BUDGET, 0, False
    findings: list[list[ShownResult]] = [[] for _ in found]
    for group, own in zip(found, findings, strict=True):
        for result, alike in group.failures[:FAILURE_LIMIT] or [(group.results[0], 1)]:
            shown, count = result.smallest or result, count + 1
            abridged |= budget <= 0 or count > _TABLE_LIMIT
            drawn = figures(shown) if budget > 0 else []
            budget -= sum(len(figure.svg) for figure in drawn)
            own.append(ShownResult(result, shown, alike, table_of(shown) if count <= _TABLE_LIMIT else None, drawn))
    return findings, abridged


def _as_text(value: Any) -> Any:
    return (
        printable(value) if isinstance(value, str) and not (value.isprintable() or isinstance(value, Markup)) else value
    )


def _input_text(value: Value) -> str:
    is_large = isinstance(value, np.ndarray) and value.size > _INPUT_LIMIT
    return f"a {'×'.join(map(str, np.shape(value)))} matrix" if is_large else as_text(value)[:2000]  # type: ignore[arg-type]


def _tail(printed: str) -> str:
    return "…" * (len(printed) > _PRINTED_LIMIT) + printed[-_PRINTED_LIMIT:].strip("\n")
