"""Choosing the figures for a result."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdbridge.course.descent_figures import contours, fitted_line, surface, zoom_for, zoomed
from gdbridge.course.landscape import Columns, Landscape, Window, parameter_paths
from gdbridge.judge.wording import element_name
from gdbridge.model.result import Result, Steps
from gdbridge.model.run import Series
from gdbridge.model.value import Array
from gdbridge.names import meaning
from gdbridge.report.step_figures import by_element, by_step, difference_by_step
from gdbridge.svg import Figure

_VARIABLE_LIMIT = 2


def figures(result: Result) -> list[Figure]:
    """Return the figures that suit a result: those of a descent, of its steps, or else of an output."""
    steps = {n: Steps(_filled(s.reference), _filled(s.candidate), s.allowed) for n, s in result.steps.items()}
    result = replace(result, steps=steps)
    landscape = Landscape.of(result.inputs)
    if landscape and landscape.size == 2 and (columns := landscape.descent_columns(result)):
        paths = parameter_paths(result, columns)
        start = next(path.rows[0] for path in paths if len(path.rows) and np.isfinite(path.rows[0]).all())
        if np.abs(start).max() < 1e40:
            return descent_figures(result, landscape, landscape.window(start), columns, start)
    if result.steps:
        return step_figures(result)
    return list(_output_figures(result, landscape))


def descent_figures(
    result: Result,
    landscape: Landscape,
    window: Window,
    columns: Columns | None,
    start: Array,
    zoom: float | None = None,
) -> list[Figure]:
    """Return the figures of a two-parameter descent. `columns` is None where there are no steps to draw."""
    paths = parameter_paths(result, columns) if columns else ()
    marked_step = result.first_difference.step if result.first_difference else None
    # Notes count the parameters from 0 and messages from 1, so the axes give both names.
    names = [f" = {column_name(result, column)}" for column in columns] if columns else ["", ""]
    x, y = (replace(axis, label=axis.label + name) for axis, name in zip(window, names, strict=True))
    zoom = zoom or zoom_for(window, paths)
    found = [contours(landscape, (x, y), paths, start, zoom, marked_step)]
    if landscape.is_line:
        last = max((path.stop - 1 for path in paths), default=0)
        title = f"The line after {last} step{'s' * (last != 1)}" if paths else "The data"
        found.append(fitted_line(landscape, [path.rows[-1] for path in paths if len(path.rows)], title))
    costs = [s for name, s in result.steps.items() if meaning(name) == "cost" and s.reference.rows.shape[1] == 1]
    if costs:
        found.append(
            by_step("cost", "J", (costs[0].reference, costs[0].candidate), 0, marked_step, landscape.least_cost)
        )
    elif paths:
        with np.errstate(all="ignore"):
            heights = [Series(landscape.cost(path.rows)[:, None], path.start) for path in paths]
        drawn = by_step("cost", "J", heights, 0, marked_step, landscape.least_cost)
        found.append(replace(drawn, caption=f"Worked out from each side's θ. {drawn.caption}"))
    return [*found, surface(landscape, zoomed(window, zoom), paths), *_difference(result)]


def step_figures(result: Result) -> list[Figure]:
    """Return plots of a few step variables, and one of the difference between the sides.

    The variable that differs first is preferred, then the cost, then the others.
    """
    difference = result.first_difference
    differing = difference.variable if difference else None
    found = []
    for name in sorted(result.steps, key=lambda n: (n != differing, meaning(n) != "cost"))[:_VARIABLE_LIMIT]:
        steps = result.steps[name]
        width = steps.reference.rows.shape[1]
        marked = difference if name == differing else None
        column = min((*marked.index, 0)[0], width - 1) if marked else 0
        label = column_name(result, (name, column))
        marked_step = marked.step if marked else None
        if width:
            found.append(by_step("variable", label, (steps.reference, steps.candidate), column, marked_step))
    return [*found, *_difference(result)]


def column_name(result: Result, column: tuple[str, int]) -> str:
    """Return the name that messages use for a (variable, column) pair, such as theta(2)."""
    name, j = column
    return element_name(name, (j,) * (result.steps[name].reference.rows.shape[1] > 1))


def _filled(series: Series) -> Series:
    """Return the series with NaN, which is never drawn, in the blank cells of a printed table."""
    return Series(np.ma.filled(1.0 * series.rows, np.nan), series.start)


def _difference(result: Result) -> list[Figure]:
    difference = result.first_difference
    name = difference.variable if difference and difference.variable in result.steps else next(iter(result.steps), "")
    figure = name and difference_by_step(name, result.steps[name], difference.step if difference else None)
    return [figure] if figure else []


def _output_figures(result: Result, landscape: Landscape | None) -> Iterator[Figure]:
    difference = result.first_difference
    for name, (a, b) in result.outputs.items():
        if a.shape != b.shape or (difference and difference.variable != name):
            continue
        if (
            landscape
            and landscape.is_line
            and a.shape == (2,)
            and any(np.allclose(v, landscape.minimum, 1e-6, 0) for v in (a, b))
        ):
            yield fitted_line(landscape, [a.real, b.real], "The fitted line")
            return
        if a.size > 2:
            yield by_element(name, (a, b), difference.index if difference else ())
            return
