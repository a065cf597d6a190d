"""The stand-in for Matplotlib. It draws nothing, but returns the real structures and refuses the usual mistakes."""

from __future__ import annotations

import builtins
import datetime
import importlib
import operator
import sys
import time
from collections.abc import Callable, Collection, KeysView, Mapping, ValuesView
from typing import Any, NamedTuple

import numpy as np

from gdbridge.languages.python.worker import plot_names
from gdbridge.languages.python.worker.placeholders import Placeholder, Unknown, holds_placeholder

_MORE_LINE_OPTIONS = {"aa", "c", "ds", "ls", "lw", "mec", "mew", "mfc", "mfcalt", "ms", "zs", "zdir"}
_KEPT_BUILTINS = ("bytes", "abs", "bool", "max", "min", "pow", "round")  # pylab puts these back over NumPy's


class _Named(Placeholder):
    """An object that has only the real one's attributes. `_members` holds those that give more than a placeholder."""

    _names: Collection[str] = ()
    _members: Mapping[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in self._names:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._members.get(name, Placeholder())

    def __getitem__(self, *_: Any, **__: Any) -> Any:
        raise TypeError(f"{type(self).__name__!r} object is not subscriptable")

    def __iter__(self) -> Any:
        raise TypeError(f"{type(self).__name__!r} object is not iterable")


class _Bars(list[Placeholder]):
    """The bars of a chart or a histogram."""

    datavalues = Unknown()
    errorbar = get_label = set_label = get_children = remove = Placeholder()

    @property
    def patches(self) -> list[Placeholder]:
        return list(self)


class Histogram(NamedTuple):
    counts: Any
    edges: Any
    bars: Any


class _Colormap(Placeholder):
    """A colormap, which gives one colour for each number."""

    def __call__(self, numbers: Any = None, *_: Any, **__: Any) -> Any:
        shape = _shape(numbers)
        return _filled((*shape, 4), Unknown) if shape and np.ndim(numbers) else tuple(Unknown() for _ in "rgba")


class _Colormaps(Placeholder):
    """The colormaps by name, as attributes or as items."""

    def __getattr__(self, name: str) -> Any:
        return _colormap if name == "get_cmap" else super().__getattr__(name)

    def _part(self, *_: Any, **__: Any) -> Placeholder:
        return _Colormap()


def _colormap(*_: Any, **__: Any) -> _Colormap:
    return _Colormap()


def _filled(shape: tuple[int, ...], make: Callable[[], Any]) -> Any:
    array = np.empty(shape, object)
    for index in np.ndindex(*shape):
        array[index] = make()
    return array


def _shape(data: Any) -> tuple[int, ...] | None:
    """Return the shape in which data are drawn, or None if that is not known."""
    if holds_placeholder(data):
        return None
    return tuple(np.shape(list(data) if isinstance(data, (KeysView, ValuesView)) else data)) or (1,)


def _plot(*given: Any, **options: Any) -> Any:
    """Return a line for each column of each group of x, y and format. Older releases took options in any case."""
    for name in {name.lower() for name in options} - plot_names.LINE_OPTIONS - _MORE_LINE_OPTIONS:
        raise AttributeError(f"Line2D.set() got an unexpected keyword argument {name!r}")
    if options.get("data") is not None:  # the arguments are names of columns
        return Placeholder()
    count = 0
    while given:
        size = 3 if len(given) > 2 and isinstance(given[2], str) else 2
        group, given = given[:size], given[size:]
        data = group[:-1] if len(group) > 1 and isinstance(group[-1], str) else group
        if any(each is None for each in data):
            raise ValueError("x, y, and format string must not be None")
        x, y = _shape(data[0]), _shape(data[-1])
        count += _line_count(x, y) if x and y else 1
    return [Placeholder() for _ in range(count)]


def _line_count(x: tuple[int, ...], y: tuple[int, ...]) -> int:
    if x[0] != y[0]:
        raise ValueError(f"x and y must have same first dimension, but have shapes {x} and {y}")
    if max(len(x), len(y)) > 2:
        raise ValueError(f"x and y can be no greater than 2D, but have shapes {x} and {y}")
    fewer, more = sorted((*shape, 1)[1] for shape in (x, y))
    if fewer > 1 and fewer != more:
        raise ValueError(f"x has {x[1]} columns but y has {y[1]} columns")
    return more if fewer else 0


def _scatter(x: Any, y: Any, *_: Any, data: Any = None, **__: Any) -> Placeholder:
    if data is None and len({np.prod(shape) for shape in (_shape(x), _shape(y)) if shape}) > 1:
        raise ValueError("x and y must be the same size")
    return Placeholder()


def _bar(*given: Any, **options: Any) -> Any:
    shapes = [shape for shape in map(_shape, given[:2]) if shape]
    if len(shapes) < 2 or options.get("data") is not None:
        return Placeholder()
    return _Bars(Placeholder() for _ in range(np.broadcast_shapes(*shapes)[0]))


def _hist(
    x: Any,
    bins: Any = None,
    range: Any = None,
    density: Any = False,
    weights: Any = None,
    cumulative: Any = False,
    *_: Any,
    **options: Any,
) -> Histogram:
    """Return the counts, the edges and the bars. The counts of stacked histograms and of text are not worked out."""
    is_known = not (holds_placeholder([x, bins, range, weights]) or options.get("stacked") or "data" in options)
    sets = _data_sets(x) if is_known else []
    if not sets or any(each.dtype.kind not in "biuf" for each in sets):
        return Histogram(Unknown(), Unknown(), Placeholder())
    everything = np.concatenate(sets).astype(float)
    edges = np.histogram_bin_edges(everything[~np.isnan(everything)], 10 if bins is None else bins, range)
    density = bool(density or options.get("normed"))
    shares: list[Any] = [None] * len(sets) if weights is None else _data_sets(weights)
    counts = np.array(
        [np.histogram(each.astype(float), edges, weights=shares[i], density=density)[0] for i, each in enumerate(sets)],
        float,
    )
    if cumulative:
        order = slice(None, None, -1 if cumulative < 0 else 1)
        counts = (counts * np.diff(edges) if density else counts)[:, order].cumsum(axis=1)[:, order]
    bars = [_Bars(Placeholder() for _ in row) for row in counts]
    return Histogram(counts[0], edges, bars[0]) if len(sets) == 1 else Histogram(counts, edges, bars)


def _data_sets(x: Any) -> list[Any]:
    """Return the columns of an array or a frame, or the entries of a list of sequences, or else the one set of data."""
    if hasattr(x, "shape"):
        array = np.asarray(x)
        return list(array.T) if array.ndim == 2 else [array.ravel()]
    entries = list(x) if np.iterable(x) else [x]
    return [np.ravel(entry) for entry in entries] if any(map(np.ndim, entries)) else [np.array(entries)]


def _unknowns(count: int) -> Callable[..., tuple[Unknown, ...]]:
    return lambda *_, **__: tuple(Unknown() for _ in range(count))


def _axes(*_: Any, **options: Any) -> Placeholder:
    return Axes3D() if options.get("projection") == "3d" else Axes()


def _subplot(*place: Any, **options: Any) -> Placeholder:
    if len(place) == 3 and all(isinstance(n, int) for n in place) and not 1 <= place[2] <= place[0] * place[1]:
        raise ValueError(f"num must be an integer with 1 <= num <= {place[0] * place[1]}, not {place[2]}")
    return _axes(**options)


def _grid(nrows: int = 1, ncols: int = 1, *_: Any, squeeze: bool = True, subplot_kw: Any = None, **__: Any) -> Any:
    if min(map(operator.index, (nrows, ncols))) < 1:
        raise ValueError(f"Number of rows and columns must be positive integers, not {nrows} and {ncols}")
    axes = _filled((nrows, ncols), lambda: _axes(**(subplot_kw or {})))
    return axes.squeeze()[()] if squeeze else axes


def _figure(*_: Any, **__: Any) -> Figure:
    return Figure()


_LIMITS = [f"{verb}{axis}{what}" for verb in ("", "get_", "set_") for axis in "xyz" for what in ("lim", "bound")]
_DRAWING: dict[str, Any] = {
    **dict.fromkeys(("plot", "semilogx", "semilogy", "loglog", "step", "polar"), _plot),
    **dict.fromkeys((*_LIMITS, "get_size_inches"), _unknowns(2)),
    **dict.fromkeys(("twinx", "twiny", "gca", "add_axes", "inset_axes", "subplot2grid"), _axes),
    **dict.fromkeys(("bar", "barh"), _bar),
    "scatter": _scatter,
    "hist": _hist,
    "axis": _unknowns(4),
    "get_figure": _figure,
}


class Axes(_Named):
    _names, _members = plot_names.AXES, _DRAWING


class Axes3D(_Named):
    """Axes whose drawing calls take a third coordinate, and are not checked."""

    _names = plot_names.AXES
    _members: Mapping[str, Any] = {**dict.fromkeys(_LIMITS, _unknowns(2)), "plot": lambda *_, **__: [Placeholder()]}


class Figure(_Named):
    _names = plot_names.FIGURE
    _members: Mapping[str, Any] = {**_DRAWING, "add_subplot": _subplot, "subplots": _grid}


def _placeholders(names: Collection[str]) -> dict[str, Any]:
    return dict.fromkeys(names, Placeholder())


def matplotlib() -> dict[str, Any]:
    names = plot_names.MATPLOTLIB - {"pyplot", "pylab", "cm"}
    return {**_placeholders(names), "colormaps": _Colormaps(), "get_backend": lambda: "agg"}


def cm() -> dict[str, Any]:
    return {"__getattr__": _Colormaps().__getattr__}


def pyplot() -> dict[str, Any]:
    return {
        **_placeholders(plot_names.PYPLOT),
        **{name: member for name, member in _DRAWING.items() if name in plot_names.PYPLOT},
        **dict.fromkeys(("show", "pause", "close", "savefig", "draw", "tight_layout", "grid"), lambda *_, **__: None),
        **dict.fromkeys(("cm", "colormaps"), _Colormaps()),
        **dict.fromkeys(("figure", "gcf"), _figure),
        **dict.fromkeys(("fignum_exists", "waitforbuttonpress", "ginput", "imread"), Unknown()),
        "axes": _axes,
        "subplot": _subplot,
        "subplots": lambda *given, **options: (Figure(), _grid(*given, **options)),
        "get_cmap": _colormap,
        "get_backend": lambda: "agg",
        "matplotlib": importlib.import_module("matplotlib"),
        "np": np,
        "sys": sys,
        "time": time,
    }


def pylab() -> dict[str, Any]:
    """Return the names of pyplot, and over them those of NumPy and its subpackages, in the order of the real pylab."""
    names = {**_placeholders(plot_names.PYLAB), **pyplot()}
    for module in map(importlib.import_module, ("numpy", "numpy.fft", "numpy.random", "numpy.linalg")):
        names.update({name: getattr(module, name) for name in module.__all__ if not name.startswith("_")})
    names.update({name: getattr(builtins, name) for name in _KEPT_BUILTINS})
    plt = importlib.import_module("matplotlib.pyplot")
    return {**names, "plt": plt, "mpl": names["matplotlib"], "datetime": datetime}
