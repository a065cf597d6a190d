"""Running a driver: saving a sample of the calls that it makes, and calling its tests."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain, product
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gdbridge.execution import wire
from gdbridge.languages.python.worker.convert import as_value
from gdbridge.languages.python.worker.placeholders import Placeholder
from gdbridge.model.value import Opaque, Value, element_count

_DEPTH_LIMIT = 12


class Driving:
    """What a staged driver calls. execute.py explains the limits."""

    def __init__(self, folder: str, limits: Any) -> None:
        self._folder, self._limits = folder, limits
        self._failure: BaseException | None = None
        self._fixtures: dict[str, Any] = {}
        self._recent: Counter[int] = Counter()  # the calls of each function that this statement has made
        # Real fixtures cannot be called from outside pytest. Drivers have a process of their own.
        sys.modules["pytest"] = _Pytest()  # type: ignore[assignment]
        self._since = time.monotonic()

    def watched(self, number: int) -> Callable[[Any], Any]:
        """Return a decorator that saves a sample of a function's calls."""
        size_limit, first, searched, most, seconds = self._limits
        kinds: list[Any] = []
        count = due = numbers = 0

        def note(given: tuple[Any, ...], named: dict[str, Any]) -> None:
            nonlocal count, due, numbers
            if time.monotonic() - self._since > seconds:
                raise TimeoutError(f"this statement took over {seconds:.3g} s, and was passed over")
            count += 1
            self._recent[number] += 1
            is_due = count <= first or self._recent[number] == 1 or count >= due
            if (is_due or self._recent[number] <= searched) and len(kinds) < most and numbers < 2 * size_limit:
                kind = [*map(_kind, given), *named, *map(_kind, named.values())]
                if is_due or kind not in kinds:
                    kinds.append(kind)
                    due = count * 3 // 2 if is_due else due
                    call = {"given": tuple(map(_described, given)), "named": _described(named)}
                    numbers += (size := element_count(call))
                    file = os.path.join(self._folder, f"{number}.{count}")
                    wire.as_list(call if size <= size_limit else None).tofile(file)

        def decorate(function: Any) -> Any:
            @functools.wraps(function)
            def noting(*given: Any, **named: Any) -> Any:
                with contextlib.suppress(RecursionError):
                    note(given, named)
                return function(*given, **named)

            return noting

        return decorate

    def next(self) -> None:
        """Note that a statement of the driver starts."""
        self._recent.clear()
        self._since = time.monotonic()

    def failed(self) -> None:
        """Note the error that is being handled. A driver that ends with `exit` has not failed."""
        error = sys.exc_info()[1]
        self._failure = self._failure or (None if isinstance(error, SystemExit) else error)

    def finish(self) -> None:
        if self._failure:
            raise self._failure

    def offer(self, function: Any) -> None:
        """Let a function serve as a fixture."""
        self._fixtures[getattr(function, "__name__", "")] = function

    def run_tests(self, tests: list[Any], functions: list[Any]) -> None:
        """Call each test with each of its sets of parameters. A test is a function, or a class with a method."""
        for function in functions:
            self.offer(function)
        for test in tests:
            holders = test if isinstance(test, tuple) else [test]
            for chosen in product(*(rows for holder in holders for rows in getattr(holder, "gdbridge_rows", ()))):
                try:
                    self._call(_prepared(*test) if isinstance(test, tuple) else test, dict(chain(*chosen)))
                except BaseException:
                    self.failed()

    def _call(self, function: Any, known: dict[str, Any]) -> Any:
        """Call a test or a fixture with the fixtures that it names. One of pytest's own is a placeholder."""
        wanted = [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
        for name in (name for name in wanted if name not in known):
            value = self._call(self._fixtures[name], known) if name in self._fixtures else Placeholder()
            known[name] = next(value) if inspect.isgenerator(value) else value
        return function(**{name: known[name] for name in wanted})


def _prepared(owner: Any, method: Any) -> Any:
    """Return a test's method, on an object that is set up as unittest or pytest would."""
    for name in ("setUpClass", "setup_class"):
        if inspect.ismethod(start := getattr(owner, name, None)):
            start()
    test = owner()
    for start in filter(None, (getattr(test, name, None) for name in ("setUp", "setup_method"))):
        start(*[method] * len(inspect.signature(start).parameters))
    return getattr(test, method.__name__)


class _Anything:
    """A value that equals every other. NumPy leaves a comparison with it to it, so an array gives one answer."""

    __array_ufunc__ = None

    def __eq__(self, _: object) -> bool:
        return True


class _Pytest:
    """What tests use of pytest. It checks nothing."""

    __all__ = ("approx", "fixture", "mark", "param", "raises", "warns")

    def __init__(self) -> None:
        self.mark = self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.fixture

    def fixture(self, function: Any = None, *_: Any, **__: Any) -> Any:
        """Return a function as it is, whether this is called on it or as a decorator with options."""
        return function if callable(function) else self.fixture

    def parametrize(self, names: Any, rows: Any, *_: Any, **__: Any) -> Any:
        names = names.replace(",", " ").split() if isinstance(names, str) else names

        def decorate(test: Any) -> Any:
            own = [list(zip(names, row if len(names) > 1 else [row])) for row in rows]
            test.gdbridge_rows = [*getattr(test, "gdbridge_rows", ()), own]
            return test

        return decorate

    def param(self, *values: Any, **_: Any) -> Any:
        return values[0] if len(values) == 1 else values

    def approx(self, *_: Any, **__: Any) -> Any:
        return _Anything()

    def raises(self, *_: Any, **__: Any) -> Any:
        return contextlib.suppress(Exception)

    warns = raises


def _kind(value: Any) -> Any:
    """Return what tells an argument from those of another kind: a number's sign, a text, or an array's shape."""
    if isinstance(value, (int, float)):
        return int(value > 0) - int(value < 0)
    return value if isinstance(value, str) else len(value) if isinstance(value, list) else getattr(value, "shape", None)


def _described(value: Any, depth: int = 0) -> Value:
    """Return a value with a record in place of each function in it: where it is defined, and what it has captured."""
    if isinstance(value, np.ufunc) or inspect.isbuiltin(value):
        return {"gdbridge_function": value.__name__, "captured": {}}
    if isinstance(value, FunctionType) and depth < _DEPTH_LIMIT:
        function = inspect.unwrap(value)
        found, code = inspect.getclosurevars(function), function.__code__
        defaults = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ())))
        captured = {**found.globals, **found.nonlocals, **defaults}
        return {
            "gdbridge_function": (code.co_filename, str(code.co_firstlineno), *code.co_names, *code.co_freevars),
            "captured": {
                name: _described(entry, depth + 1)
                for name, entry in captured.items()
                if not (isinstance(entry, ModuleType) or entry is value)
            },
        }
    if isinstance(value, Mapping):
        return {str(key): _described(entry, depth) for key, entry in value.items()}
    if isinstance(value, (list, tuple)) and any(map(callable, value)):
        return tuple(_described(entry, depth + 1) for entry in value)
    return Opaque("an object that is called") if callable(value) else as_value(value, consume=False)
