"""Figures that suit any algorithm: a variable by step, the difference by step, an output, and a sweep's map."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from gdbridge import svg
from gdbridge.judge.wording import element_name
from gdbridge.model.result import Steps
from gdbridge.model.run import Series
from gdbridge.model.value import Array
from gdbridge.svg import SIDES, Axis, Figure, Plot, short

_LOG_RATIO = 300  # values further apart than this get a log axis
_SHADES = 4
_NOTHING = 1e-290  # an allowance this small only stands for "exactly zero"


def by_step(
    name: str,
    label: str,
    sides: Sequence[Series],
    column: int = 0,
    marked_step: int | None = None,
    floor: float = np.nan,
) -> Figure:
    """Plot one element of a step variable on both sides. `floor` is the least cost, which is drawn as a level line."""
    lines = []
    for series in sides:
        kept = svg.thinned(len(series.rows), None if marked_step is None else marked_step - series.start)
        lines.append((kept + series.start, series.rows[kept, column].real.astype(float)))
    values = np.concatenate([values for _, values in lines])
    values = values[np.isfinite(values)]
    log = bool(values.size and values.min() > 0 and values.max() / _LOG_RATIO > values.min())
    levels = np.append(values, floor if not log or floor > values.min() / 100 else np.nan)
    plot = Plot(Axis.counting("step", 0, max(series.stop for series in sides) - 1), Axis.around(label, levels, log))
    plot.line(np.array([plot.x.low, plot.x.high]), np.full(2, levels[-1]), "best")
    for (steps, heights), kind in zip(lines, SIDES, strict=False):
        plot.trace(steps, heights, kind)
        for height in heights[steps == marked_step]:
            plot.ring(np.array([marked_step, height]), "parting")
    caption = f"Dotted: the least cost, {short(floor)}. " if np.isfinite(levels[-1]) else ""
    caption += "Log scale. " * log + "The real part is drawn." * np.iscomplexobj(sides[0].rows)
    return Figure(name, f"{label} by step", plot.svg(f"{label} by step, on both sides"), caption.strip())


def difference_by_step(name: str, steps: Steps, marked_step: int | None = None) -> Figure | None:
    """Plot the difference between the sides at each step, or return None if there is nothing to draw.

    Each step shows the element whose difference is largest relative to what rounding allows.
    """
    bounds = [steps.reference, steps.candidate, *([steps.allowed] if steps.allowed else [])]
    start, stop = max(series.start for series in bounds), min(series.stop for series in bounds)
    if stop <= start:
        return None
    with np.errstate(all="ignore"):
        gaps = np.abs(steps.reference.between(start, stop) - 1.0 * steps.candidate.between(start, stop))
        allowed = np.broadcast_to(steps.allowed.between(start, stop) if steps.allowed else np.nan, gaps.shape)
        worst = np.nan_to_num(gaps / allowed if steps.allowed else gaps, nan=-1).argmax(axis=1)
    kept = svg.thinned(stop - start, None if marked_step is None else marked_step - start)
    gaps, allowed, at = gaps[kept, worst[kept]], allowed[kept, worst[kept]], kept + start
    if not (np.isfinite(gaps) & ((gaps > 0) | (allowed > _NOTHING))).any():
        return None
    y = Axis.around(f"difference in {name}", np.append(gaps, np.where(allowed > _NOTHING, allowed, 0)), log=True)
    y = replace(y, low=y.low - 2 - (y.high - y.low) // 6, high=y.high + 1)
    y = replace(y, own_ticks=((0, "0"), *(tick for tick in y.ticks() if tick[0] > 0.1)))
    plot = Plot(Axis.counting("step", 0, stop - 1), y)
    edge = plot.pixels(at, allowed)[allowed > _NOTHING].clip(0, plot.size)
    if len(edge):
        edge = np.vstack([[0, edge[0, 1]], edge, [plot.size[0], edge[-1, 1]]])
        plot.marks.append(svg.path(f"{svg.polyline(edge)}V{plot.size[1]}H0z", "allowed"))
    plot.trace(at, gaps, "gap")
    for gap in gaps[at == marked_step]:
        plot.ring(np.array([marked_step, gap]), "parting")
    caption = "Shaded: what rounding allows." * bool(len(edge))
    drawn = plot.svg(f"The difference in {name} by step, against what rounding allows")
    return Figure("difference", "Difference by step", drawn, caption)


def by_element(name: str, values: tuple[Array, Array], index: tuple[int, ...] = ()) -> Figure:
    """Plot an output of both sides, with the element at `index` marked."""
    at = int(np.ravel_multi_index(index, values[0].shape)) if index else None
    kept = svg.thinned(values[0].size, at)
    heights = [side.ravel()[kept].real.astype(float) for side in values]
    plot = Plot(Axis.counting("element", 1, values[0].size), Axis.around(name, np.concatenate(heights)))
    for side, kind in zip(heights, SIDES, strict=True):
        plot.dots(kept + 1, side, kind)
        for height in side[kept == at]:
            plot.ring(np.array([(at or 0) + 1, height]), "parting")
    caption = f"The rings mark {element_name(name, index)}. " * bool(index) + "Read row by row." * (values[0].ndim > 1)
    return Figure("output", f"{name} by element", plot.svg(f"{name} by element, on both sides"), caption.strip())


def sweep_maps(grid: Mapping[str, Any]) -> list[Figure]:
    """Return two maps of a sweep's grid: where the sides differ, and where the method diverges."""
    return [
        _map(grid, "differ", "Where the sides do not match", "Every case matches."),
        _map(grid, "diverge", "Where the method diverges", "No case diverges."),
    ]


def _cells(axis: Mapping[str, Any] | None) -> Axis:
    """Return an axis of cells, labelled with the values that they stand for."""
    labels = [short(float(value), 3) for value in axis["values"]] if axis else [""]
    chosen = np.unique(np.linspace(0, len(labels) - 1, 6).round().astype(int))
    ticks = tuple(((i + 0.5) / len(labels), labels[i]) for i in chosen)
    return Axis(axis["name"] if axis else "", 0, 1, own_ticks=ticks)


def _map(grid: Mapping[str, Any], key: str, title: str, if_none: str) -> Figure:
    shades = np.ceil(np.atleast_2d(np.nan_to_num(np.array(grid[key], float))) * _SHADES).astype(int)[::-1]
    plot = Plot(_cells(grid["x"]), _cells(grid["y"]), svg.HEIGHT if grid["y"] else 120)
    outlines = dict.fromkeys(range(_SHADES + 1), "")
    for y, row in enumerate(shades):
        x = 0
        for shade, run in groupby(row):
            length = len(list(run))
            outlines[shade] += f"M{x},{y}h{length}v1h-{length}z"
            x += length
    cells = "".join(svg.path(outline, f"cell {key} s{shade}") for shade, outline in outlines.items())
    under = f'<g transform="scale({plot.size[0] / shades.shape[1]},{plot.size[1] / len(shades)})">{cells}</g>'
    caption = "The stronger the colour, the greater the share of a cell's cases." if shades.any() else if_none
    return Figure(key, title, plot.svg(title, under, grid=False), caption)
