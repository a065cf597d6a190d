"""Running code with nobody at the keyboard: plots and pauses do nothing, prompts take --answer."""

import builtins
import importlib.abc
import importlib.machinery
import sys
import time
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.hooks import Hooks

_DISPLAY_PACKAGES = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "IPython", "tqdm"}
_DISPLAY_PACKAGES |= {"prettytable", "tabulate", "termcolor", "colorama", "ipywidgets"}
_PYPLOT = "plot show figure title xlabel ylabel legend grid scatter subplot axis contour savefig xlim ylim"
_NUMPY_ERRORS = np.geterr()


class NeedsPerson(BaseException):
    """Not an Exception, so that a retry loop around input() cannot swallow it."""


class _Nothing(types.ModuleType):
    """Stands for a plotting package and all that comes out of it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "subplots":
            return lambda rows=1, columns=1, **_: (self, self if rows * columns == 1 else _Axes(rows, columns))
        if name in ("tqdm", "trange"):
            return lambda *given, **_: range(*given) if name == "trange" else given[0] if given else self
        return self

    def __call__(self, *_: Any, **__: Any) -> "_Nothing":
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return ()  # so that a class may derive from it

    def __exit__(self, *_: Any) -> None:
        return None

    def __iter__(self) -> Iterator["_Nothing"]:
        yield self  # as in `line, = plot(x)`


class _Axes(_Nothing):
    def __init__(self, rows: int, columns: int) -> None:
        super().__init__("axes")
        self._parts = [_Axes(1, columns)] * rows if min(rows, columns) > 1 else [_Nothing("")] * (rows * columns)

    def __iter__(self) -> Iterator[_Nothing]:
        return iter(self._parts)


class _DisplayFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in _DISPLAY_PACKAGES and name != "pandas.plotting._matplotlib":
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return _Nothing(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        exported: dict[str, Any] = dict.fromkeys(_PYPLOT.split(), module)
        if module.__name__.endswith("pylab"):
            exported |= {name: getattr(np, name) for name in np.__all__} | {"np": np}
            exported |= {name: getattr(np.linalg, name) for name in ("inv", "pinv", "solve", "norm")}
        vars(module).update(exported, __all__=list(exported))


def install(hooks: Hooks) -> None:
    """Tie prompts and printing to one case."""

    def ask(prompt: object = "") -> str:
        for answer in hooks.answers:
            return answer
        raise NeedsPerson(
            f"the code calls input({prompt!r}), and nobody is there to type. Give each reply with --answer"
        )

    sys.stdout = hooks
    builtins.input = ask
    if np.geterr() != _NUMPY_ERRORS:
        np.seterr(**_NUMPY_ERRORS)


def _refuse_debugger(*_: Any, **__: Any) -> None:
    raise NeedsPerson("the code starts a debugger, which waits for a person at the keyboard. Take that call out")


sys.meta_path.insert(0, _DisplayFinder())
sys.breakpointhook = _refuse_debugger
# Clocks stand still, as Octave's do, so that a printed running time is no difference.
_NOW = time.time()
vars(time).update(dict.fromkeys(("time", "perf_counter", "process_time", "clock"), lambda: _NOW), sleep=lambda _: None)
vars(builtins).update(display=print, get_ipython=_Nothing("IPython"))
