"""Lining up two sequences of printed values in their order, by their sizes and names."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from gdbridge.model.run import Origin
from gdbridge.names import plain, telling_words

_CELL_LIMIT = 250_000  # the product of the two lengths


class Shown(NamedTuple):
    """One output, as the linking sees it. A returned output counts as printed under its own name."""

    name: str
    origin: Origin
    size: int
    shape: tuple[int, ...] | None
    is_held: bool = False  # the other side has a variable of its name


Group: TypeAlias = tuple[Sequence[Shown], Sequence[Shown]]


class _Merit(NamedTuple):
    """What a line-up achieves. Line-ups are compared by the first of these in which they differ."""

    results: int = 0  # of the reference, that are linked
    names: int = 0  # links whose two ends have one name
    numbering: int = 0  # columns that are set against the reference's row numbers
    unheld: int = 0  # linked results that could not meet a variable instead
    plain: int = 0  # minus the row numbers and settings that are drawn in
    early: int = 0  # minus the places of the links

    def plus(self, other: "_Merit") -> "_Merit":
        return _Merit(*(a + b for a, b in zip(self, other, strict=True)))


def lined_up(ours: Sequence[Shown], theirs: Sequence[Shown]) -> list[Group]:
    """Return the groups of equal size that account for most of the reference's results, with the order kept.

    One value may stand for several in a row, and any may be passed over.
    """
    results = [[item for item in side if item.origin.is_result] for side in (ours, theirs)]
    if [item.size for item in results[0]] == [item.size for item in results[1]]:
        return [([a], [b]) for a, b in zip(*results, strict=True)]
    if len(ours) * len(theirs) > _CELL_LIMIT:
        return []
    sides = _Side(ours), _Side(theirs)
    # For each pair of places: the best line-up of all that follows, as its merit, its first group and its next places.
    best: dict[tuple[int, int], tuple[_Merit, Group | None, tuple[int, int]]] = {}
    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            moves: list[tuple[_Merit, Group | None, tuple[int, int]]] = [
                (_Merit(), None, (i, j + 1)),
                (_Merit(), None, (i + 1, j)),
            ]
            moves += [(merit, group, to) for group, to in _groups(sides, i, j) if (merit := _merit(*group, i + j))]
            totals = ((merit.plus(best[to][0]) if to in best else merit, group, to) for merit, group, to in moves)
            best[i, j] = max(totals, key=lambda total: total[0])
    groups, place = [], (0, 0)
    while place in best:
        _, group, place = best[place]
        groups += [group] if group and any(item.origin.is_result for item in group[0]) else []
    return groups


class _Side:
    """A sequence of items, with the running totals of their sizes: of all, and of the results alone."""

    def __init__(self, items: Sequence[Shown]) -> None:
        self.items = items
        self._totals = [[0, *accumulate(x.size * (every or x.origin.is_result) for x in items)] for every in (1, 0)]
        self._stops = [{total: stop for stop, total in reversed(list(enumerate(own)))} for own in self._totals]

    def runs(self, start: int, size: int) -> Iterator[tuple[Sequence[Shown], int]]:
        """Yield the items from `start` on that hold so many numbers, with where they stop: all, or just the results."""
        for every, totals, stops in zip((True, False), self._totals, self._stops, strict=True):
            if (stop := stops.get(totals[start] + size, 0)) > start + 1:
                yield [item for item in self.items[start:stop] if every or item.origin.is_result], stop


def _groups(sides: tuple[_Side, _Side], i: int, j: int) -> Iterator[tuple[Group, tuple[int, int]]]:
    """Yield each group that starts at two places, with the places after it."""
    a, b = sides[0].items[i], sides[1].items[j]
    if a.size == b.size:
        yield ([a], [b]), (i + 1, j + 1)
    elif a.size > b.size:
        yield from ((([a], run), (i + 1, stop)) for run, stop in sides[1].runs(j, a.size))
    else:
        yield from (((run, [b]), (stop, j + 1)) for run, stop in sides[0].runs(i, b.size))


def _merit(ours: Sequence[Shown], theirs: Sequence[Shown], place: int) -> _Merit | None:
    """Return what a group achieves, or None if one side of it holds only settings."""
    if not all(any(x.origin.is_result or x.origin.is_counter for x in side) for side in (ours, theirs)):
        return None
    results, met = ([item for item in side if item.origin.is_result] for side in (ours, theirs))
    is_named = bool(results) and not (_names(ours[0]) - {""}).isdisjoint(_names(theirs[0]))
    unheld = sum(not item.is_held for item in results)
    others = (len(ours) + len(theirs) - len(results) - len(met)) * bool(results)
    return _Merit(len(results), is_named, not results, unheld, -others, -place)


def _names(item: Shown) -> set[str]:
    return {plain(item.origin.variable), *telling_words(item.origin.label)}
