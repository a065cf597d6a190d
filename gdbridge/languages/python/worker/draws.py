"""Random numbers that both sides share. They are Octave's own, so Octave code draws them at no cost.

A method of a generator is replaced where the code calls it. Arrays are filled column by column, as Octave fills them.
"""

from __future__ import annotations

import math
import operator
import random
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.channel import channel
from gdbridge.model.value import Array, Value

_REQUEST_LIMIT = 10_000  # that are logged
_CHUNK = 4096, 2**21  # the fewest and the most numbers that are fetched at once


class _Stream:
    """The uniform or the normal numbers of one seed, fetched as they are needed and kept for the next case."""

    def __init__(self, code: str, *key: int) -> None:
        self._code, self._key = code, key
        self._numbers = np.zeros(0)

    def between(self, start: int, stop: int) -> Array:
        while (held := len(self._numbers)) < stop:
            wanted = *self._key, held, np.clip(max(held, stop - held), *_CHUNK)
            self._numbers = np.append(
                self._numbers, channel().call(self._code, [np.array(float(n)) for n in wanted])[0]
            )
        return self._numbers[start:stop]


_stream = cache(_Stream)


class Draws:
    """The draws of one case. `code` is the Octave function that gives a part of a stream."""

    def __init__(self, code: str, base: int) -> None:
        self._code, self._base = code, base
        self._log: list[Value] = []
        self._seeds: list[str] = []
        self._restart(0)
        random.seed(base)
        np.random.seed(base % 2**32)
        self._generators: list[Any] = []  # those that the code has made
        self._states = self._real_states()

    def _restart(self, stream: int) -> None:
        self._streams = [_stream(self._code, is_normal, self._base, stream) for is_normal in (0, 1)]
        self._taken = [0, 0]

    def _real_states(self) -> list[Any]:
        state: Any = np.random.get_state()
        return [
            random.getstate(),
            state[1].tobytes(),
            state[2],
            *(repr(g.__getstate__() or g.bit_generator.state) for g in self._generators),
        ]

    def log(self) -> tuple[Value, ...]:
        """Return the requests as Octave's driver does. Draws that other code has made come last, with an empty kind."""
        return (*self._log, *[("", "", None)] * (self._real_states() != self._states))

    def shared(self, function: Any) -> Any:
        """Return what is called in place of a function, which is itself unless it seeds or draws."""
        owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
        if any(function is each for each in (np.random.default_rng, np.random.RandomState, random.Random)):
            return partial(self._seeded, function)
        if function is np.random.seed or (name == "seed" and isinstance(owner, (np.random.RandomState, random.Random))):
            return partial(self._seeded, None)
        if isinstance(owner, (np.random.RandomState, np.random.Generator)):
            return getattr(_NumPy(self), name, function)
        return getattr(_Standard(self), name, function) if isinstance(owner, random.Random) else function

    def _seeded(self, make: Callable[..., Any] | None, *given: Any, **named: Any) -> Any:
        """Restart on the next stream for each different seed, whatever its value."""
        seed = next(iter([*given, *named.values()]), None)
        if seed is not None:
            self._seeds += [repr(seed)] * (repr(seed) not in self._seeds)
            self._restart(self._seeds.index(repr(seed)))
        if make is None:
            return None
        self._generators.append(make(self._base % 2**32 + len(self._generators)))
        self._states.append(self._real_states()[-1])
        return self._generators[-1]

    def take(self, kind: str, size: Any) -> Any:
        """Return normal numbers, or uniform ones for any other kind: one if `size` is None, and else an array."""
        shape = () if size is None else tuple(map(operator.index, np.atleast_1d(size)))
        if len(self._log) < _REQUEST_LIMIT:
            frame: Any = sys._getframe(1)
            while frame.f_globals is globals():
                frame = frame.f_back
            self._log.append((kind, f"{frame.f_code.co_filename}\t{frame.f_lineno}", np.array(shape, float)))
        if min(shape, default=0) < 0:
            raise ValueError("negative dimensions are not allowed")
        which = int(kind == "normal")
        start = self._taken[which]
        self._taken[which] += math.prod(shape)
        numbers = self._streams[which].between(start, self._taken[which])
        return float(numbers[0]) if size is None else numbers.reshape(shape, order="F").copy()

    def integers(self, low: Any, high: Any, size: Any) -> Any:
        """Return whole numbers from `low` up to, but not including, `high`."""
        if np.any(np.asarray(high) <= low):
            raise ValueError("low >= high")
        values = low + np.floor(self.take("integer", _size(size, low, high)) * (np.asarray(high) - low)).astype(int)
        return values if np.ndim(values) else int(values)

    def permutation(self, count: int, wanted: int) -> Array:
        """Return the first places of a random order, by the swaps that Octave's randperm makes."""
        if not 0 <= wanted <= count:
            raise ValueError("the sample is larger than the population")
        order = list(range(count))
        for i, share in enumerate(self.take("permutation", wanted).tolist()):
            other = i + int(share * (count - i))
            order[i], order[other] = order[other], order[i]
        return np.array(order[:wanted], int)


def _size(size: Any, *parameters: Any) -> Any:
    return np.broadcast(*parameters).shape or None if size is None else size


class _NumPy:
    """The methods of NumPy's RandomState and Generator that have a counterpart in Octave."""

    def __init__(self, draws: Draws) -> None:
        self._draws = draws

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def random(self, size: Any = None, dtype: Any = None) -> Any:
        return _typed(self._draws.take("uniform", size), dtype)

    random_sample = random

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Any:
        return _typed(self._draws.take("normal", size), dtype)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return low + np.subtract(high, low) * self.random(_size(size, low, high))

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + np.multiply(scale, self.standard_normal(_size(size, loc, scale)))

    def integers(self, low: Any, high: Any = None, size: Any = None, dtype: Any = None, endpoint: bool = False) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return _typed(self._draws.integers(np.asarray(low, int), np.asarray(high, int) + endpoint, size), dtype)

    randint = integers

    def permutation(self, x: Any, axis: int = 0) -> Any:
        values = np.asarray(x) if np.ndim(x) else np.arange(operator.index(x))
        return values.take(self._draws.permutation(values.shape[axis], values.shape[axis]), axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        x[:] = self.permutation(x, axis) if isinstance(x, np.ndarray) else _Standard(self._draws).sample(x, len(x))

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
        return values.take(self._draws.permutation(count, int(np.prod(shape))).reshape(shape), axis)


def _typed(values: Any, dtype: Any) -> Any:
    return values if dtype is None else np.asarray(values, dtype)[()]


class _Standard:
    """The functions of the `random` module that have a counterpart in Octave."""

    def __init__(self, draws: Draws) -> None:
        self._draws = draws

    def random(self) -> Any:
        return self._draws.take("uniform", None)

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * self.random()

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        return mu + sigma * self._draws.take("normal", None)

    normalvariate = gauss

    def choice(self, seq: Any) -> Any:
        return seq[int(self._draws.take("integer", None) * len(seq))]

    def randrange(self, *bounds: int) -> Any:
        return self.choice(range(*bounds))

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, b + 1)

    def sample(self, population: Any, k: int) -> list[Any]:
        return [population[i] for i in self._draws.permutation(len(population), k).tolist()]

    def shuffle(self, x: Any) -> None:
        x[:] = self.sample(x, len(x))
