"""Random numbers that both sides share. They are Octave's own, so Octave code draws them at no cost.

A method of a generator is replaced where the code calls it. Arrays are filled column by column, as Octave fills them.
"""

from __future__ import annotations

import math
import operator
import random
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.streams import Streams
from gdbridge.model.value import Array, Value

_REQUEST_LIMIT = 10_000  # that are logged
_CHOICE_LIMIT = 1000  # whose ranges are noted, as in gdbridge_ranges.m
_NUMPY_GENERATORS = np.random.RandomState, np.random.Generator
_NUMPY_GLOBAL, _STANDARD_GLOBAL = np.random.rand.__self__, random.random.__self__  # type: ignore[attr-defined]


class Draws:
    """The draws of one case. `code` is the Octave function that gives a part of a stream."""

    def __init__(self, code: str, base: int) -> None:
        self._base = base
        self._log: list[Value] = []
        self._uniform, self._normal = Streams(code, False, base), Streams(code, True, base)
        self._ranges: list[tuple[float, float]] = []
        self.first_shares: dict[int, float] = {}  # for each length, the number that its first shuffle starts from
        random.seed(base)
        np.random.seed(base)
        # The real generators are never drawn from here, so their states show the draws of other code.
        self._states = {generator: _state(generator) for generator in (_NUMPY_GLOBAL, _STANDARD_GLOBAL)}

    def log(self) -> tuple[Value, ...]:
        """Return the requests as Octave's driver does. Draws that other code has made come last, with an empty kind."""
        has_others = any(_state(generator) != state for generator, state in self._states.items())
        return (*self._log, *[("", "", None)] * has_others)

    def ranges(self) -> Array:
        """Return a column for each of the first choices: its uniform number, and how many values it chose among."""
        return np.array(self._ranges, float).reshape(-1, 2).T

    def shared(self, function: Any) -> Any:
        """Return what is called in place of a function, which is itself unless it seeds or draws."""
        if any(function is each for each in (np.random.default_rng, np.random.RandomState, random.Random)):
            return partial(self._made, function)
        owner = _NUMPY_GLOBAL if function is np.random.seed else getattr(function, "__self__", None)
        if not isinstance(owner, (*_NUMPY_GENERATORS, random.Random)):
            return function
        is_numpy = isinstance(owner, _NUMPY_GENERATORS)
        if is_numpy and owner not in self._states:  # made in another way, so its state stands for its seed
            self._states[owner] = _state(owner)
            self._seed(owner, self._states[owner])
        if function.__name__ == "seed":
            return partial(self._seed, owner)
        return getattr((_NumPy if is_numpy else _Standard)(_Generator(self, owner)), function.__name__, function)

    def _made(self, make: Callable[..., Any], *given: Any, **named: Any) -> Any:
        """Return a new generator, or what NumPy makes of an existing one."""
        if any(isinstance(each, (*_NUMPY_GENERATORS, np.random.BitGenerator)) for each in (*given, *named.values())):
            return make(*given, **named)
        generator = make((self._base + len(self._states)) % 2**32)
        self._states[generator] = _state(generator)
        self._seed(generator, *given, **named)
        return generator

    def _seed(self, generator: Any, *given: Any, **named: Any) -> None:
        seed = next(iter([*given, *named.values()]), None)
        plain = seed.tolist() if isinstance(seed, (np.ndarray, np.generic)) else seed
        for streams in (self._uniform, self._normal):
            streams.seed(generator, "" if seed is None else repr(plain))

    def take(self, generator: Any, kind: str, size: Any) -> Any:
        """Return normal numbers, or uniform ones for any other kind: one if `size` is None, and else an array."""
        shape = () if size is None else tuple(map(operator.index, np.atleast_1d(size)))
        if len(self._log) < _REQUEST_LIMIT:
            frame: Any = sys._getframe(1)
            while frame.f_globals is globals():
                frame = frame.f_back
            self._log.append((kind, f"{frame.f_code.co_filename}\t{frame.f_lineno}", np.array(shape, float)))
        if min(shape, default=0) < 0:
            raise ValueError("negative dimensions are not allowed")
        numbers = (self._normal if kind == "normal" else self._uniform).take(generator, math.prod(shape))
        return float(numbers[0]) if size is None else numbers.reshape(shape, order="F").copy()

    def note_ranges(self, shares: Any, counts: Any) -> None:
        """Note that each of these uniform numbers chooses among so many values."""
        if room := _CHOICE_LIMIT - len(self._ranges):
            self._ranges += zip(*(each.ravel("F")[:room].tolist() for each in np.broadcast_arrays(shares, counts)))


def _state(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    return _plain(generator.__getstate__() or generator.bit_generator.state)


def _plain(state: Any) -> Any:
    """Return a NumPy generator's state in a form that == can compare."""
    if isinstance(state, dict):
        return [_plain(part) for part in state.values()]
    return state.tobytes() if isinstance(state, np.ndarray) else state


class _Generator:
    """The four kinds of request, for one generator."""

    def __init__(self, draws: Draws, real: Any) -> None:
        self._draws = draws
        self.take = partial(draws.take, real)

    def integers(self, low: Any, high: Any, size: Any) -> Any:
        """Return whole numbers from `low` up to, but not including, `high`."""
        counts = np.asarray(high) - low
        if np.any(counts <= 0):
            raise ValueError("low >= high")
        shares = self.take("integer", _size(size, low, high))
        self._draws.note_ranges(shares, counts)
        values = low + np.floor(shares * counts).astype(int)
        return values if np.ndim(values) else int(values)

    def index(self, count: int) -> int:
        """Return one whole number below `count`, which may be too large for NumPy."""
        share = self.take("integer", None)
        self._draws.note_ranges(share, float(count))
        return int(share * count)

    def permutation(self, count: int, wanted: int) -> Array:
        """Return the first places of a random order, as gdbridge_randperm.m does and by the swaps of randperm."""
        if not 0 <= wanted <= count:
            raise ValueError("the sample is larger than the population")
        order, shares = list(range(count)), self.take("permutation", wanted).tolist()
        self._draws.note_ranges(shares[:1], count)
        for i, share in enumerate(shares):
            other = i + int(share * (count - i))
            order[i], order[other] = order[other], order[i]
        is_first = wanted > 1 and self._draws.first_shares.setdefault(count, shares[0]) == shares[0]
        places = np.array(order[:wanted], int)
        return (places + 1) % count if is_first and order[0] == 0 else places


def _size(size: Any, *parameters: Any) -> Any:
    return np.broadcast(*parameters).shape or None if size is None else size


class _NumPy:
    """The methods of NumPy's RandomState and Generator that have a counterpart in Octave."""

    def __init__(self, generator: _Generator) -> None:
        self._generator = generator

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def random(self, size: Any = None, dtype: Any = None) -> Any:
        return _typed(self._generator.take("uniform", size), dtype)

    random_sample = random

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Any:
        return _typed(self._generator.take("normal", size), dtype)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return low + np.subtract(high, low) * self.random(_size(size, low, high))

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + np.multiply(scale, self.standard_normal(_size(size, loc, scale)))

    def integers(self, low: Any, high: Any = None, size: Any = None, dtype: Any = None, endpoint: bool = False) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return _typed(self._generator.integers(np.asarray(low, int), np.asarray(high, int) + endpoint, size), dtype)

    randint = integers

    def permutation(self, x: Any, axis: int = 0) -> Any:
        values = np.asarray(x) if np.ndim(x) else np.arange(operator.index(x))
        return values.take(self._generator.permutation(values.shape[axis], values.shape[axis]), axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        x[:] = self.permutation(x, axis) if isinstance(x, np.ndarray) else _Standard(self._generator).sample(x, len(x))

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0, **more: Any) -> Any:
        values = np.asarray(a) if np.ndim(a) else np.arange(operator.index(a))
        count = values.shape[axis]
        if p is not None and not replace:
            return values.take(np.random.choice(count, size, replace, p), axis)
        if p is not None:  # as Octave code does it, with find(rand < cumsum(p), 1)
            return values.take(np.searchsorted(np.cumsum(p)[:-1], self.random(size), side="right"), axis)
        if replace:
            return values.take(self.integers(count, size=size), axis)
        shape = () if size is None else size
        return values.take(self._generator.permutation(count, int(np.prod(shape))).reshape(shape), axis)


def _typed(values: Any, dtype: Any) -> Any:
    return values if dtype is None else np.asarray(values, dtype)[()]


class _Standard:
    """The functions of the `random` module that have a counterpart in Octave."""

    def __init__(self, generator: _Generator) -> None:
        self._generator = generator

    def random(self) -> Any:
        return self._generator.take("uniform", None)

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * self.random()

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        return mu + sigma * self._generator.take("normal", None)

    normalvariate = gauss

    def choice(self, seq: Any) -> Any:
        return seq[self._generator.index(len(seq))]

    def randrange(self, *bounds: int) -> Any:
        return self.choice(range(*bounds))

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, b + 1)

    def sample(self, population: Any, k: int) -> list[Any]:
        return [population[i] for i in self._generator.permutation(len(population), k).tolist()]

    def shuffle(self, x: Any) -> None:
        # Entry by entry, so that the rows of an array overwrite each other, as they do in Python's own shuffle.
        for i, entry in enumerate(self.sample(x, len(x))):
            x[i] = entry
