"""Running code that was written for an older NumPy.

Code first runs as it is. If it fails on an idiom that NumPy has dropped, that idiom is put back and the case runs
again. So code that needs nothing pays nothing, and an idiom is reported only where the code cannot do without it.
"""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from gdbridge.languages.python.worker import old_scalars
from gdbridge.languages.python.worker.loading import StagedLoader
from gdbridge.model.value import Value

_DROPPED_IN: dict[str, dict[str, Any]] = {
    "1.23": {"asscalar": lambda array: array.item(), "alen": lambda array: len(np.atleast_1d(array))},
    "1.24": {"float": float, "int": int, "bool": bool, "complex": complex, "object": object, "str": str},
    "2.0": {
        **{"mat": np.asmatrix, "float_": np.float64, "complex_": np.complex128, "math": math},
        **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), np.inf),
        **{"NINF": -np.inf, "NaN": np.nan, "NAN": np.nan, "round_": np.round, "product": np.prod},
        **{"cumproduct": np.cumprod, "alltrue": np.all, "sometrue": np.any},
        "asfarray": lambda values, dtype=float: np.asarray(values, dtype if np.dtype(dtype).kind in "fc" else float),
    },
    "2.4": {"trapz": vars(np).get("trapezoid"), "in1d": lambda *given, **how: np.isin(*given, **how).ravel()},
    "2.5": {"row_stack": np.vstack},
}
_NAMES = {name: value for names in _DROPPED_IN.values() for name, value in names.items() if name not in vars(np)}
_SCALARS = "an array of one element as a number"
_SCALAR_ERROR = re.compile(r"0-dimensional arrays|with a sequence|single item of array|not (numpy.ndarray|matrix)")
_NAME_ERROR = re.compile(r"(?:has no attribute '|name '|data type '|`np\.)(\w+)")
_in_force: set[str] = set()


def run_with_idioms(run: Callable[[], dict[str, Value]], needed: dict[str, str]) -> dict[str, Value]:
    """Return the items of a case, run with the idioms that it needs.

    `needed` holds the idioms that earlier cases needed, each with the error that it mended, and gains any others.
    """
    _put_back(needed)
    items = run()
    while (error := str(items.get("error", ""))) and (idiom := _idiom_behind(error)) and idiom not in needed:
        _put_back({*needed, idiom})
        again = run()
        if again.get("error") == error:
            break
        items, needed[idiom] = again, error
    if needed:
        items["old_numpy"] = tuple(_described(idiom, error) for idiom, error in needed.items())
    return items


def _idiom_behind(error: str) -> str | None:
    """Return the dropped idiom that may have caused an error, or None."""
    message = error.partition("\n\n")[2]
    if (missing := _NAME_ERROR.search(message)) and missing[1] in _NAMES:
        return missing[1]
    return _SCALARS if _SCALAR_ERROR.search(message) else None


def _put_back(idioms: Collection[str]) -> None:
    """Make these idioms work, and no others."""
    for name in _in_force.symmetric_difference(idioms) - {_SCALARS}:
        if name in idioms:
            setattr(np, name, _NAMES[name])
            np.__all__.append(name)
        else:
            delattr(np, name)
            np.__all__.remove(name)
        if name in ("float_", "complex_"):  # these may be written as text too
            np.sctypeDict.update({name: _NAMES[name]}) if name in idioms else np.sctypeDict.pop(name)
        for copy in ("pylab", "matplotlib.pylab"):  # these take NumPy's names when they are imported
            sys.modules.pop(copy, None)
    _in_force.clear()
    _in_force.update(idioms)
    StagedLoader.rewriter = old_scalars.Rewriter if _SCALARS in idioms else None


def _described(idiom: str, error: str) -> str:
    """Return the use of an idiom in the form of an error report: the frames, a blank line and the words."""
    version = next((version for version, names in _DROPPED_IN.items() if idiom in names), "2.4")
    frames, used = error.partition("\n\n")[0], idiom if idiom == _SCALARS else f"np.{idiom}"
    return f"{frames}\n\nuses {used}, so outside gdbridge it needs a NumPy older than {version}"
