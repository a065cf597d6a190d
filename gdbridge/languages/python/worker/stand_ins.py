"""Importing stand-ins in place of the packages that only draw or decorate, which are slow and may be absent."""

from __future__ import annotations

import importlib
import importlib.machinery
import sys
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any, cast

from gdbridge.languages.python.worker import plot_names, plotting, tables
from gdbridge.languages.python.worker.placeholders import Placeholder

_PACKAGES = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "IPython", "ipywidgets", "tqdm"}
_PACKAGES |= {"prettytable", "tabulate", "termcolor", "colorama"}
_COLOURS = ("BLACK", "RED", "GREEN", "YELLOW", "BLUE", "MAGENTA", "CYAN", "WHITE")


def _nothing(*_: Any, **__: Any) -> None:
    return None


def display(*values: Any, **_: Any) -> None:
    print(*values, sep="\n")


def _text(text: Any = "", *_: Any, **options: Any) -> str:
    return str(options.get("data", text))


def _print_line(text: Any = "", *_: Any, end: str = "\n", file: Any = None, **__: Any) -> None:
    print(text, end=end, file=file)


def _interact(function: Any = None, /, **_: Any) -> Any:
    """Return the function as it is, whether this is called on it or as a decorator with options."""
    return function or _interact


class _Progress:
    """A progress bar of tqdm that is not shown."""

    def __init__(self, iterable: Any = None, desc: Any = None, total: Any = None, *_: Any, **options: Any) -> None:
        self.iterable, self.desc, self.n = iterable, desc, options.get("initial", 0)
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> Any:
        return len(self.iterable) if hasattr(self.iterable, "__len__") else self.total

    def __bool__(self) -> bool:
        return self.total is None or bool(self.total)

    def __enter__(self) -> _Progress:
        return self

    def update(self, n: Any = 1) -> None:
        self.n += n

    def reset(self, total: Any = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    @staticmethod
    def pandas(**_: Any) -> None:
        pandas = importlib.import_module("pandas")
        for kind in (pandas.Series, pandas.DataFrame):
            kind.progress_apply = kind.apply

    write = staticmethod(_print_line)
    __exit__ = close = refresh = clear = display = unpause = _nothing
    set_description = set_description_str = set_postfix = set_postfix_str = _nothing


def _tqdm() -> dict[str, Any]:
    return {
        **dict.fromkeys(("tqdm", "tqdm_notebook"), _Progress),
        **dict.fromkeys(("trange", "tnrange"), lambda *bounds, **options: _Progress(range(*bounds), **options)),
    }


def _colorama() -> dict[str, Any]:
    colours = SimpleNamespace(**dict.fromkeys((*_COLOURS, *(f"LIGHT{name}_EX" for name in _COLOURS), "RESET"), ""))
    style = SimpleNamespace(BRIGHT="", DIM="", NORMAL="", RESET_ALL="")
    return {"Fore": colours, "Back": colours, "Style": style, "init": _nothing}


def _ipython_display() -> dict[str, Any]:
    others = dict.fromkeys(("HTML", "Image", "SVG", "Audio", "Video", "IFrame", "clear_output"), Placeholder())
    return {"display": display, **others, **dict.fromkeys(("Math", "Latex", "Markdown", "Pretty"), _text)}


# These modules have just the names that their functions give.
_COMPLETE: dict[str, Callable[[], dict[str, Any]]] = {
    "matplotlib": plotting.matplotlib,
    "matplotlib.pyplot": plotting.pyplot,
    **dict.fromkeys(("pylab", "matplotlib.pylab"), plotting.pylab),
}
# In these, and in the modules that are not listed, any other name is a placeholder.
_PARTIAL: dict[str, Callable[[], dict[str, Any]]] = {
    "matplotlib.cm": plotting.cm,
    **dict.fromkeys(("tqdm", "tqdm.auto", "tqdm.notebook", "tqdm.autonotebook", "tqdm.std", "tqdm.rich"), _tqdm),
    "tqdm.contrib": lambda: {
        "tenumerate": lambda values, start=0, *_, **__: enumerate(values, start),
        "tzip": lambda *given, **_: zip(*given),
    },
    "tqdm.contrib.concurrent": lambda: dict.fromkeys(("process_map", "thread_map"), lambda *a, **_: list(map(*a))),
    "tabulate": lambda: {"tabulate": tables.tabulate, "SEPARATING_LINE": ()},
    "prettytable": lambda: {"PrettyTable": tables.PrettyTable},
    "termcolor": lambda: {"colored": _text, "cprint": _print_line},
    "colorama": _colorama,
    **dict.fromkeys(("IPython.display", "IPython.core.display"), _ipython_display),
    "ipywidgets": lambda: dict.fromkeys(("interact", "interact_manual"), _interact),
}
_LISTED = {**_COMPLETE, **_PARTIAL}


class StandIns:
    """The finder and loader of the stand-ins."""

    def __init__(self) -> None:
        self._loaded: list[tuple[ModuleType, dict[str, Any]]] = []  # each with the names that it starts with

    def reset(self) -> None:
        """Undo what a case has made and changed, so that it does not reach the next."""
        tables.recent.clear()
        for module, names in self._loaded:
            vars(module).update(names)

    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        package, *inner = name.split(".")
        if package not in _PACKAGES and name != "pandas.plotting._matplotlib":
            return None
        if package == "matplotlib" and inner and inner[0] not in plot_names.MATPLOTLIB and inner[0][0] != "_":
            return None
        own = importlib.machinery.PathFinder.find_spec(package, sys.path[:1])
        if package in _PACKAGES and own and own.origin:  # a helper of the user's has the name
            return None
        return importlib.machinery.ModuleSpec(name, cast(Any, self), is_package=True)

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        """Leave it to Python to make an empty module."""

    def exec_module(self, module: ModuleType) -> None:
        def other(name: str) -> Any:
            if f"{module.__name__}.{name}" in _LISTED:
                return importlib.import_module(f"{module.__name__}.{name}")
            if module.__name__ in _COMPLETE or name.startswith("__"):
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return Placeholder()

        # Other packages refuse to work with a version that is missing or old.
        names = {"__getattr__": other, "__version__": "3.11.0", **_LISTED.get(module.__name__, dict)()}
        vars(module).update(names)
        self._loaded.append((module, names))
