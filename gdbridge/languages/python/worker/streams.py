"""Deciding which of the shared random numbers each of Python's generators gives.

Octave has one generator, and Python code may have many. Each keeps a place of its own, so that seeding one moves no
other, and numbers repeat only where they would in Python itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.channel import channel
from gdbridge.model.value import Array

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


_stream: Callable[..., _Stream] = cache(_Stream)


@dataclass
class _Place:
    """How far a stream has been read. Generators of unlike classes that have one seed read on from each other."""

    stream: _Stream
    taken: int = 0
    classes: set[type] = field(default_factory=set)


class Streams:
    """The uniform or the normal numbers of one case. `code` is the Octave function that gives a part of a stream."""

    def __init__(self, code: str, is_normal: bool, base: int) -> None:
        self._key = code, int(is_normal), base
        self._seeds: dict[Any, str] = {}  # of each generator that has one
        self._last_seed = ""
        self._places: dict[Any, _Place] = {}  # of each generator that has drawn since it was seeded
        self._starts: dict[str, list[_Place]] = {}  # for each seed that was drawn from, a place for each restart

    def seed(self, generator: Any, seed: str) -> None:
        """Make a generator start afresh at its next draw. An empty seed stands for none."""
        self._places.pop(generator, None)
        self._seeds[generator] = seed
        self._last_seed = seed or self._last_seed

    def take(self, generator: Any, count: int) -> Array:
        """Return a generator's next numbers."""
        if generator not in self._places:
            self._places[generator] = self._start(generator)
        place = self._places[generator]
        place.taken += count
        return place.stream.between(place.taken - count, place.taken)

    def _start(self, generator: Any) -> _Place:
        """Return where a generator starts. Seeds get their streams in the order in which they are first drawn from."""
        own = self._seeds.get(generator)
        seed = own or self._last_seed
        if seed not in self._starts:
            self._starts[seed] = [_Place(_stream(*self._key, len(self._starts)))]
        starts = self._starts[seed]
        if not own:  # it must never repeat, and what follows this place has not been given to it
            return starts[0]
        if type(generator) in starts[-1].classes:
            starts.append(_Place(starts[0].stream))
        starts[-1].classes.add(type(generator))
        return starts[-1]
