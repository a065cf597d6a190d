"""Figures of a two-parameter descent: the contours of the cost, the cost as a surface, and the fitted line."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdbridge import svg
from gdbridge.course.landscape import Landscape, Window
from gdbridge.model.run import Series
from gdbridge.model.value import Array
from gdbridge.svg import SIDES, Axis, Figure, Plot, short

ZOOMS = (1, 1.25, 2, 3, 5)
_RINGS = 10
_MESH = 14
_POINT_LIMIT = 400


def zoomed(window: Window, zoom: float) -> Window:
    """Return the window widened about its centre by the factor `zoom`."""
    x, y = (
        replace(a, low=a.low - (zoom - 1) * (a.high - a.low) / 2, high=a.high + (zoom - 1) * (a.high - a.low) / 2)
        for a in window
    )
    return x, y


def zoom_for(window: Window, paths: Sequence[Series]) -> float:
    """Return the smallest zoom that shows every step, or the widest if none does."""
    points = np.vstack([path.rows for path in paths] or [np.zeros((0, 2))])
    shares = np.array([axis.share(values) for axis, values in zip(window, points.T, strict=True)])
    reach = 2 * np.abs(shares[np.isfinite(shares)] - 0.5).max(initial=0)
    return next((zoom for zoom in ZOOMS if reach <= zoom + 1e-9), ZOOMS[-1])


def contours(
    landscape: Landscape,
    window: Window,
    paths: Sequence[Series],
    start: Array,
    zoom: float,
    marked_step: int | None = None,
) -> Figure:
    """Draw the contours of the cost, with each side's path.

    An arrow on the frame shows where a path leaves the figure. `marked_step` gets a ring.
    """
    plot = Plot(*zoomed(window, zoom))
    if zoom > 1:
        corner, size = plot.size * (1 - 1 / zoom) / 2, plot.size / zoom
        plot.marks.append(svg.path(f"M{corner[0]},{corner[1]}h{size[0]}v{size[1]}h{-size[0]}z", "range"))
    left = []
    for path, kind in zip(paths, SIDES, strict=False):
        rows = path.rows[svg.thinned(len(path.rows))]
        plot.trace(rows[:, 0], rows[:, 1], kind)
        left += _exit_arrow(plot, path, kind)
        if marked_step is not None and path.start <= marked_step < path.stop:
            plot.ring(path.rows[marked_step - path.start], "parting")
    x, y = plot.pixels(*landscape.minimum[:, None])[0]
    _number_steps(plot, paths, complex(x, y))
    plot.marks.append(svg.path(f"M{x - 5:.1f},{y - 5:.1f}l10,10m0,-10l-10,10", "minimum"))
    plot.ring(start, "start", 7)
    caption = f"× least-squares minimum ({short(landscape.minimum[0], 5)}, {short(landscape.minimum[1], 5)})."
    caption += f" Step {min(left)} is off the map." if left else " Zoomed out to fit." * (zoom > 1)
    view = f'role="img" data-zoom="{zoom}" data-view="{plot.x.low} {plot.x.high} {plot.y.low} {plot.y.high}"'
    drawn = plot.svg("Contours of the cost, with each side's path", _rings(landscape, (plot.x, plot.y)), False, view)
    return Figure("contours", "Contours of J", drawn, caption)


def _number_steps(plot: Plot, paths: Sequence[Series], minimum: complex) -> None:
    """Label as many steps with their numbers as there is room for.

    A path that overshoots goes to and fro along one line, which only the numbers can show.
    """
    points = [plot.pixels(*path.rows[: svg.DOT_LIMIT].T) for path in paths]
    steps = [
        (path.start + i, complex(*own[i]))
        for path, own in zip(paths, points, strict=True)
        for i in np.flatnonzero(plot.holds(own)).tolist()
    ]
    dots, labels = np.array([place for _, place in steps]), np.array([minimum])
    for step, place in steps:
        label = place + 13 + 9j
        if step and (np.abs(dots - label) > 13).all() and (np.abs(labels - label) > 14).all():
            labels = np.append(labels, label)
            plot.marks.append(svg.text(label.real, label.imag + 4, str(step), "count"))


def _exit_arrow(plot: Plot, path: Series, kind: str) -> list[int]:
    """Draw an arrow where the path first leaves the frame. Return a list of that step, or [] if it never leaves."""
    points = plot.pixels(*path.rows.T)
    inside = plot.holds(points)
    for i in np.flatnonzero(inside[:-1] & ~inside[1:] & np.isfinite(points[1:]).all(axis=1))[:1]:
        across, down = points[i + 1] - points[i]
        for x, y in svg.clipped(points[i : i + 2], np.zeros(2), plot.size)[1]:
            place = f"translate({x:.1f},{y:.1f}) rotate({np.degrees(np.arctan2(down, across)):.0f})"
            plot.marks.append(f'<path class="arrow {kind}" transform="{place}" d="M4,0l-15,-7v14z"/>')
        return [path.start + int(i) + 1]
    return []


def _highest(landscape: Landscape, window: Window) -> float:
    """Return the greatest cost in the window, which is at one of its corners."""
    corners = np.array([[x, y] for x in (window[0].low, window[0].high) for y in (window[1].low, window[1].high)])
    return float(landscape.cost(corners).max())


@lru_cache(8)
def _rings(landscape: Landscape, window: Window) -> str:
    """Return the contour lines as SVG. They are ellipses, so they are drawn exactly, however narrow the valley."""
    plot = Plot(*window)
    units = np.array([window[0].high - window[0].low, window[1].low - window[1].high]) / plot.size
    curvatures, directions = np.linalg.eigh(landscape.hessian * np.outer(units, units))
    rises = (_highest(landscape, window) - landscape.least_cost) * (np.arange(_RINGS, 0, -1) / (_RINGS + 1)) ** 3
    radii = np.sqrt(2 * rises[:, None] / np.maximum(curvatures, 1e-5 * curvatures[1]))
    x, y = plot.pixels(*landscape.minimum[:, None])[0]
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    ellipses = "".join(f'<ellipse rx="{a:.1f}" ry="{b:.1f}"/>' for a, b in radii)
    return f'<g class="rings" transform="translate({x:.1f},{y:.1f}) rotate({angle:.3f})">{ellipses}</g>'


def fitted_line(landscape: Landscape, thetas: Sequence[Array], title: str) -> Figure:
    """Draw the data, the least-squares line and each side's line."""
    x, y = landscape.X[:, 1], landscape.y
    spread = np.ptp(y) / 6
    across = Axis.around("x", x)
    ends = np.array([across.low, across.high])
    with np.errstate(all="ignore"):
        lines = [theta[0] + theta[1] * ends for theta in thetas]
    # The frame grows to hold a line that overshoots, until the data would be flattened.
    near = [line for line in lines if (np.abs(line - y.mean()) < 8 * np.ptp(y)).all()]
    plot = Plot(across, Axis.around("y", np.concatenate([[y.min() - spread, y.max() + spread, _near_zero(y)], *near])))
    shown = np.unique(np.linspace(0, len(x) - 1, _POINT_LIMIT).astype(int))
    plot.line(ends, landscape.minimum[0] + landscape.minimum[1] * ends, "best")
    plot.dots(x[shown], y[shown], "data" + " many" * (len(x) > 30))
    before = len("".join(plot.marks))
    for line, kind in zip(lines, SIDES, strict=False):
        plot.line(ends, line, kind)
    caption = "Dotted: the least-squares line."
    caption += " The code's is off the figure." * (not np.isnan(lines).all() and len("".join(plot.marks)) == before)
    caption += f" {len(shown)} of {len(x)} points are drawn." * (len(shown) < len(x))
    return Figure("line", title, plot.svg("The data, with the least-squares line and each side's line"), caption)


def _near_zero(y: Array) -> float:
    """Return a height for the axis to include: 0, unless that would flatten the data.

    Descent usually starts from the line y = 0, so that line is worth showing.
    """
    return 0.0 if np.abs(y).min() <= 2 * np.ptp(y) else float(y[0])


def surface(landscape: Landscape, window: Window, paths: Sequence[Series]) -> Figure:
    """Draw the cost as a surface in three dimensions, with each side's path on it."""
    marks = [
        _mesh(landscape, window),
        svg.dots(_projected(landscape, _in_box(landscape, window, landscape.minimum[None])), "data"),
    ]
    for path, kind in zip(paths, SIDES, strict=False):
        rows = path.rows[svg.thinned(len(path.rows))]
        points = _in_box(landscape, window, rows[(np.abs(rows) < 1e100).all(axis=1)])
        points = points[(np.abs(points) < 1e10).all(axis=1)]
        pieces = svg.clipped(points, np.array([0, 0, -1.0]), np.ones(3))
        marks.append(svg.path(svg.segments(*(_projected(landscape, ends) for ends in pieces)), f"line {kind}"))
        if len(rows) <= svg.DOT_LIMIT:
            marks.append(svg.dots(_projected(landscape, points[(np.abs(points - 0.5) <= 0.501).all(axis=1)]), kind))
    caption = f"J runs from {short(landscape.least_cost)} at the dot to {short(_highest(landscape, window))}."
    return Figure("surface", "J as a surface", svg.document("".join(marks), "The cost as a surface"), caption)


def _in_box(landscape: Landscape, window: Window, thetas: Array) -> Array:
    """Return the points on the surface above `thetas`, with the window and its heights scaled to the unit cube."""
    with np.errstate(all="ignore"):
        heights = (landscape.cost(thetas) - landscape.least_cost) / (_highest(landscape, window) - landscape.least_cost)
    return np.column_stack([window[0].share(thetas[:, 0]), window[1].share(thetas[:, 1]), heights])


def _rotation(landscape: Landscape) -> Array:
    """Return the rotation from the floor's coordinates to the viewer's (rightwards, away).

    The view is nearly along the valley, so that neither of its walls hides a path.
    """
    angle = np.radians(33 if landscape.hessian[0, 1] >= 0 else -33)
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _projected(landscape: Landscape, points: Array) -> Array:
    right, away = ((points[:, :2] - 0.5) @ _rotation(landscape)).T
    return np.column_stack([svg.WIDTH / 2 + 245 * right, 192 - 112 * away - 160 * points[:, 2]])


@lru_cache(8)
def _mesh(landscape: Landscape, window: Window) -> str:
    grid = np.meshgrid(*(np.linspace(axis.low, axis.high, _MESH + 1) for axis in window), indexing="ij")
    box = _in_box(landscape, window, np.stack(grid, axis=-1).reshape(-1, 2))
    first = np.add.outer(np.arange(_MESH) * (_MESH + 1), np.arange(_MESH)).ravel()
    tiles = first[:, None] + [0, 1, _MESH + 2, _MESH + 1]
    far_to_near = np.argsort(-(box[first, :2] @ _rotation(landscape))[:, 1])
    pixels, shades = (
        _projected(landscape, box),
        (8 * np.sqrt(np.abs(box[tiles, 2]).mean(axis=1))).clip(0, 7).astype(int),
    )
    floor = _projected(landscape, np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]))
    parts = [svg.path(svg.polyline(floor) + "z", "frame")]
    parts += [svg.path(svg.polyline(pixels[tiles[i]]) + "z", f"tile t{shades[i]}") for i in far_to_near]
    side = 1.13 if landscape.hessian[0, 1] >= 0 else -0.13
    for axis in window:
        for t, words, kind in (
            (0.1, short(axis.low), "tick"),
            (0.5, axis.label, "axis"),
            (0.9, short(axis.high), "tick"),
        ):
            x, y = _projected(landscape, np.array([[t, -0.13, 0] if axis is window[0] else [side, t, 0]]))[0]
            parts.append(svg.text(x, y + 5, words, kind))
    return "".join(parts)
