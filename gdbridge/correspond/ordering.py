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
    unheld: int = 0  # linked results that could not meet a variable instead
    plain: int = 0  # minus the row numbers and settings that are drawn in
    early: int = 0  # minus the places of the links


def lined_up(ours: Sequence[Shown], theirs: Sequence[Shown]) -> list[Group]:
    """Return the groups of equal size that account for most of the reference's results, with the order kept.

    One value may stand for several in a row, and any may be passed over.
    """
    results = [[item for item in side if item.origin.is_result] for side in (ours, theirs)]
    if [item.size for item in results[0]] == [item.size for item in results[1]]:
        return [([a], [b]) for a, b in zip(*results, strict=True)]
    if len(ours) * len(theirs) > _CELL_LIMIT:
        return []
    sides = _Sizes(ours), _Sizes(theirs)
    # For each pair of places: the merit of the best line-up of all that follows, and where its first move leads.
    best: dict[tuple[int, int], tuple[_Merit, tuple[int, int]]] = {}
    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            moves = [(_merit(ours[i:k], theirs[j:m], i + j), (k, m)) for k, m in _stops(sides, i, j)]
            moves += [(_Merit(), (i, j + 1)), (_Merit(), (i + 1, j))]
            totals = (
                (_Merit(*map(sum, zip(merit, best.get(to, [_Merit()])[0], strict=True))), to)
                for merit, to in moves
                if merit is not None
            )
            best[i, j] = max(totals, key=lambda total: total[0])
    groups: list[Group] = []
    i = j = 0
    while (i, j) in best:
        k, m = best[i, j][1]
        groups += [(ours[i:k], theirs[j:m])] * (k > i and m > j)
        i, j = k, m
    return groups


class _Sizes:
    def __init__(self, items: Sequence[Shown]) -> None:
        self.items = items
        self.before = [0, *accumulate(item.size for item in items)]
        self.stop_at = {total: stop for stop, total in reversed(list(enumerate(self.before)))}

    def stop(self, start: int, size: int) -> int:
        """Return where the items from `start` on that hold so many numbers stop, or 0 if none do."""
        stop = start + 1 if self.items[start].size == size else self.stop_at.get(self.before[start] + size, 0)
        return stop * (stop > start)


def _stops(sides: tuple[_Sizes, _Sizes], i: int, j: int) -> Iterator[tuple[int, int]]:
    if stop := sides[1].stop(j, sides[0].items[i].size):
        yield i + 1, stop
    elif stop := sides[0].stop(i, sides[1].items[j].size):
        yield stop, j + 1


def _merit(ours: Sequence[Shown], theirs: Sequence[Shown], place: int) -> _Merit | None:
    """Return what linking a group achieves, or None if it has no result, or only settings to set against it."""
    results = [item for item in ours if item.origin.is_result]
    if not results or not any(item.origin.is_result or item.origin.is_counter for item in theirs):
        return None
    is_named = any(name and name in _names(theirs[0]) for name in _names(ours[0]))
    others = sum(not item.origin.is_result for item in (*ours, *theirs))
    return _Merit(len(results), is_named, sum(not item.is_held for item in results), -others, -place)


def _names(item: Shown) -> set[str]:
    return {plain(item.origin.variable), *telling_words(item.origin.label)}
