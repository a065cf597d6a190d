"""Axes and marks as inline SVG. Colours come from the page's style sheet, by class."""

import math
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup, escape

from gdbridge.model.value import Array
from gdbridge.printable import printable

SIDES = ("first", "second")  # the classes of the reference and the candidate
HUGE = 1e150  # values are held within this, so that spans and squares stay finite
WIDTH, HEIGHT = 420, 300
LEFT, TOP, RIGHT, BOTTOM = 64, 12, 14, 44
DOT_LIMIT = 41
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    svg: Markup
    caption: str = ""


def round_step(least: float) -> float:
    """Return the smallest number that is 1, 2 or 5 times a power of ten and is no less than `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return float(f"{next(m for m in (1, 2, 5, 10) if m * power >= least * (1 - 1e-9)) * power:.0e}")


def short(value: float, digits: int = 4) -> str:
    """Format a number compactly, to `digits` significant digits."""
    return f"{value + 0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


@dataclass(frozen=True)
class Axis:
    """The label and range of an axis.

    With `log`, `low` and `high` are exponents of ten. With `whole`, ticks fall on whole numbers. `own_ticks` are
    (share, label) pairs that replace the automatic ticks.
    """

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    own_ticks: tuple[tuple[float, str], ...] = ()

    @classmethod
    def around(cls, label: str, values: Array, log: bool = False) -> "Axis":
        """Return an axis that holds the finite values, with a margin."""
        values = values[np.isfinite(values) & ((values > 0) if log else True)]
        values = np.log10(values) if log else np.clip(values, -HUGE, HUGE)
        low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
        if log:
            return cls(label, math.floor(low - 0.05), math.ceil(high + 0.05), log)
        is_flat = high - low <= max(1e-9 * abs(high), 1 / HUGE)
        margin = (0.1 * abs(high) if abs(high) > 1 / HUGE else 1) if is_flat else 0.07 * (high - low)
        return cls(label, low - margin, high + margin)

    @classmethod
    def counting(cls, label: str, first: int, last: int) -> "Axis":
        """Return an axis of the whole numbers from `first` to `last`."""
        margin = 0.03 * max(last - first, 1)
        return cls(label, first - margin, max(last, first + 1) + margin, whole=True)

    def share(self, values: Array) -> Array:
        """Return where values lie, from 0 at the low end to 1 at the high. On a log axis, zero is at the low end."""
        with np.errstate(all="ignore"):
            values = np.where(values <= 0, self.low, np.log10(values)) if self.log else values
            return np.asarray((values - self.low) / (self.high - self.low))

    def ticks(self) -> list[tuple[float, str]]:
        """Return each tick's position, as a share of the axis, and its label."""
        if self.own_ticks:
            return list(self.own_ticks)
        span = self.high - self.low
        step = round_step(max(span / 7, 1 if self.log or self.whole else 0))
        values = [i * step for i in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]
        digits = max(2 + math.ceil(math.log10(max(abs(self.low), abs(self.high)) / step)), 5)
        labels = ["10" + str(int(v)).translate(_SUPERSCRIPT) if self.log else short(v, digits) for v in values]
        return [((value - self.low) / span, label) for value, label in zip(values, labels, strict=True)]


def text(x: float, y: float, words: str, kind: str = "", anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}" text-anchor="{anchor}">{escape(printable(words))}</text>'


def polyline(points: Array) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist()) if len(points) else ""


def path(outline: str, kind: str) -> str:
    return f'<path class="{kind}" d="{outline}"/>' if outline else ""


def dots(points: Array, kind: str) -> str:
    """Return a dot at each point.

    Each is a line of no length with a round cap, which takes a fifth of the text of a circle element.
    """
    return path("".join(f"M{x:.1f},{y:.1f}h0" for x, y in points.tolist()), f"dots {kind}")


def document(content: str, description: str, height: int = HEIGHT, attributes: str = 'role="img"') -> Markup:
    label = escape(printable(description))
    return Markup(f'<svg viewBox="0 0 {WIDTH} {height}" aria-label="{label}" {attributes}>{content}</svg>')


def clipped(points: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Return the parts of a polyline that lie in a box, as (starts, ends). It works in any number of dimensions."""
    start, move = points[:-1], np.diff(points, axis=0)
    with np.errstate(all="ignore"):
        crossings = np.stack([(low - start) / move, (high - start) / move])
    enter = np.fmax(np.fmax.reduce(crossings.min(axis=0), axis=1), 0)
    leave = np.fmin(np.fmin.reduce(crossings.max(axis=0), axis=1), 1)
    seen = enter <= leave
    starts, ends = (np.clip(start[seen] + t[seen, None] * move[seen], low, high) for t in (enter, leave))
    return starts, ends


def segments(starts: Array, ends: Array) -> str:
    """Return the path data for line segments, joining those that meet."""
    breaks = np.flatnonzero(np.abs(starts[1:] - ends[:-1]).max(axis=1, initial=0) > 0.05) + 1
    pieces = zip(np.split(starts, breaks), np.split(ends, breaks), strict=True)
    return "".join(polyline(np.vstack([first[:1], rest])) for first, rest in pieces)


def thinned(count: int, keep: int | None = None, limit: int = 120) -> Array:
    """Return the indices that are enough to draw a series of `count` points.

    They are all the early ones, where most happens, an even spread of the others, and `keep` with the one before it.
    """
    spread = np.linspace(0, count - 1, limit).astype(int) if count else np.arange(0)
    kept = [] if keep is None else [i for i in (keep - 1, keep) if 0 <= i < count]
    return np.unique(np.concatenate([np.arange(min(count, limit // 2)), spread, kept])).astype(int)


class Plot:
    """A pair of axes with marks. The marks are given in data units, and are cut off at the frame."""

    def __init__(self, x: Axis, y: Axis, height: int = HEIGHT) -> None:
        self.x, self.y, self.height = x, y, height
        self.size = np.array([WIDTH - LEFT - RIGHT, height - TOP - BOTTOM], float)
        self.marks: list[str] = []

    def pixels(self, x: Array, y: Array) -> Array:
        """Return the positions of data points in pixels, from the frame's top left corner."""
        with np.errstate(all="ignore"):
            return np.asarray(np.column_stack([self.x.share(x), 1 - self.y.share(y)]) * self.size)

    def holds(self, pixels: Array) -> Array:
        """Return which of these positions lie inside the frame."""
        return np.asarray(((pixels >= -0.01) & (pixels <= self.size + 0.01)).all(axis=1))

    def line(self, x: Array, y: Array, kind: str) -> None:
        points = self.pixels(x, y)
        points = points[(np.abs(points) < 1e13).all(axis=1)]  # from further off, rounding would misplace the cut
        self.marks.append(path(segments(*clipped(points, np.zeros(2), self.size)), f"line {kind}"))

    def dots(self, x: Array, y: Array, kind: str) -> None:
        points = self.pixels(x, y)
        self.marks.append(dots(points[self.holds(points)], kind))

    def trace(self, x: Array, y: Array, kind: str) -> None:
        """Draw a line, with a dot at each point if there are few enough to tell apart."""
        self.line(x, y, kind)
        if np.isfinite(y).sum() <= DOT_LIMIT:
            self.dots(x, y, kind)

    def ring(self, point: Array, kind: str, radius: int = 9) -> None:
        points = self.pixels(point[:1], point[1:])
        for across, down in points[self.holds(points)]:
            self.marks.append(f'<circle class="{kind}" cx="{across:.1f}" cy="{down:.1f}" r="{radius}"/>')

    def svg(self, description: str, under: str = "", grid: bool = True, attributes: str = 'role="img"') -> Markup:
        """Return the finished plot. `under` is SVG that is drawn beneath the marks, and that the browser clips."""
        width, height = self.size
        across = [(share * width, label) for share, label in self.x.ticks()]
        down = [((1 - share) * height, label) for share, label in self.y.ticks()]
        across = across[:: 1 + (sum(len(label) + 2 for _, label in across) > 52)]
        lines = "".join(f"M{x:.1f},{0 if grid else height + 4}V{height}" for x, _ in across)
        lines += "".join(f"M{width if grid else -4},{y:.1f}H0" for y, _ in down)
        parts = [
            path(lines, "grid" if grid else "frame"),
            f'<svg width="{width}" height="{height}">{under}</svg>' * bool(under),
            f'<rect class="frame" width="{width}" height="{height}"/>',
            *(text(x, height + 18, label, "tick") for x, label in across),
            *(text(-7, y + 4, label, "tick" + " small" * (len(label) > 5), "end") for y, label in down),
            text(width / 2, height + 38, self.x.label, "axis"),
            f'<g transform="rotate(-90)">{text(-height / 2, 12 - LEFT, self.y.label, "axis")}</g>',
            *self.marks,
        ]
        return document(
            f'<g transform="translate({LEFT},{TOP})">{"".join(parts)}</g>', description, self.height, attributes
        )
