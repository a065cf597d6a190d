"""Linking results where a side returns nothing: printed values by label and then by order, and variables by name.

Only labels, names and sizes are looked at, never the values.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdbridge.execution.wire import same_bits
from gdbridge.model.correspondence import Basis, OutputLink, Part
from gdbridge.model.run import Origin, Run
from gdbridge.model.value import Value, element_count
from gdbridge.names import match_names, plain


class _Item(NamedTuple):
    """One output, as the linking sees it. A returned output counts as printed under its own name."""

    name: str
    origin: Origin
    size: int
    shape: tuple[int, ...] | None


def link_shown(
    reference: Run, candidate: Run, taken: tuple[Collection[str], Collection[str]], optional: Collection[str]
) -> list[OutputLink]:
    """Return the links for one pair of runs, leaving out the outputs that are `taken` already."""
    linker = _Linker(reference, candidate, (set(taken[0]), set(taken[1])), optional, [])
    linker.by_key(_cased_label, _cased_label)
    for ours, theirs in ((_label, _label), (_label, _as_label), (_as_label, _label)):
        linker.by_key(ours, theirs)
    linker.by_shared_words()
    linker.by_key(_labelled_variable, _labelled_variable)
    linker.in_turn()
    linker.by_variable()
    linker.by_order("printed")
    linker.by_order("plotted")
    linker.with_variables()
    return linker.links


def may_go_unprinted(origin: Origin, reference: Run, candidate: Run, linked: Collection[str]) -> bool:
    """Return whether a value that the reference prints may meet something that the candidate holds without printing.

    It may not if the candidate could be printing a wrong answer in its place: a value that meets nothing, text of its
    own making, or this value's label.
    """
    spare = [n for n, o in candidate.origins.items() if o.how == "printed" and o.is_result and n not in linked]
    is_spare = any(origin.times == 1 or element_count(candidate.outputs[n]) > 1 for n in spare)  # one is no table
    labels = {o.label.casefold() for o in candidate.origins.values()}
    wanted = set((origin.label or origin.variable).casefold().split()) - _FILLERS
    is_announced = wanted and any(
        wanted <= set(said.split()) for said in set(candidate.words.said) - labels if said.split()[0] in wanted
    )
    return not (is_spare or is_announced or candidate.words.chosen.difference(reference.words.said))


def _cased_label(item: _Item) -> str:
    return item.origin.label


def _label(item: _Item) -> str:
    words = item.origin.label.casefold().split()
    return plain("".join([word for word in words if word not in _FILLERS] or words))


def _variable(item: _Item) -> str:
    return item.origin.variable


def _as_label(item: _Item) -> str:
    return plain(item.origin.variable)


def _labelled_variable(item: _Item) -> str:
    return item.origin.variable * bool(item.origin.label)


@dataclass(frozen=True)
class _Linker:
    reference: Run
    candidate: Run
    taken: tuple[set[str], set[str]]
    optional: Collection[str]
    links: list[OutputLink]

    def free(self, side: int, *hows: str) -> list[_Item]:
        run, items = (self.reference, self.candidate)[side], []
        for name, value in run.outputs.items():
            origin = run.origins.get(name) or Origin(
                "printed", name, name, is_result=bool(side) or name not in self.optional
            )
            if name not in self.taken[side] and ("printed" if origin.how == "changed" else origin.how) in hows:
                items.append(_Item(name, origin, element_count(value), _shape(value)))
        return items

    def add(self, ours: Sequence[_Item], theirs: Sequence[_Item], basis: Basis) -> None:
        groups = ours, theirs
        # Printed piece by piece, an array has lost its shape.
        is_whole = len(ours) == len(theirs) == 1 and (
            ours[0].shape == theirs[0].shape
            or ours[0].size != theirs[0].size
            or ours[0].origin.times == theirs[0].origin.times == 1
        )
        parts = []
        for group, taken in zip(groups, self.taken, strict=True):
            in_rows = len(group) > 1 and group[0].origin.times > 1 and len({item.origin.times for item in group}) == 1
            parts.append(
                Part(tuple(item.name for item in group), "whole" if is_whole else "columns" if in_rows else "joined")
            )
            taken.update(parts[-1].names)
        self.links.append(OutputLink(parts[0], parts[1], basis))

    def by_key(self, *keys: Callable[[_Item], str]) -> None:
        """Link the values that have one label or name, where both sides print it equally often."""
        sides = self.free(0, "printed"), self.free(1, "printed")
        places: dict[tuple[str, bool], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (items, key) in enumerate(zip(sides, keys, strict=True)):
            for i, item in enumerate(items):
                if key(item) and not item.origin.is_counter:
                    # A label may serve both a table and the closing line, so those printed once are tried apart too.
                    places[key(item), False][side].append(i)
                    places[key(item), True][side].extend([i] * (item.origin.times == 1))
        for ours, theirs in places.values():
            for i, j in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
                if sides[0][i].name not in self.taken[0] and sides[1][j].name not in self.taken[1]:
                    self._add_from(sides, i, j, "label" if {_label, _cased_label} & set(keys) else "name")

    def by_shared_words(self) -> None:
        """Link the values whose labels share a word that no other label has, as "The slope is" and "Slope:" do."""
        sides = [[item for item in self.free(side, "printed") if item.origin.is_result] for side in (0, 1)]
        holders: dict[str, tuple[list[_Item], list[_Item]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate(sides):
            for item in items:
                for word in dict.fromkeys(item.origin.label.casefold().split()):
                    holders[word][side].extend([item] * (word not in _FILLERS))
        pairs = list(dict.fromkeys((a[0], b[0]) for a, b in holders.values() if len(a) == len(b) == 1))
        uses = [Counter(pair[side].name for pair in pairs) for side in (0, 1)]
        pairs = [(a, b) for a, b in pairs if uses[0][a.name] == uses[1][b.name] == 1 and a.size == b.size]
        # One word may belong to the value before it, as in "after 5 steps x is", so it does not outweigh the order.
        if len(pairs) > 1 or len(sides[0]) != len(sides[1]):
            for own, other in pairs:
                self.add([own], [other], "label" if len(pairs) > 1 else "position")

    def in_turn(self) -> None:
        """Link what is left one for one, if the sides print equally many values and each pair is of one size."""
        ours, theirs = ([item for item in self.free(side, "printed") if item.origin.is_result] for side in (0, 1))
        if [item.size for item in ours] == [item.size for item in theirs]:
            for own, other in zip(ours, theirs, strict=True):
                self.add([own], [other], "position")

    def by_variable(self) -> None:
        """Link bare values by their variables. A reader sees no names, so another order is a convention."""
        start = len(self.links)
        self.by_key(_variable, _variable)
        ours, theirs = ({name: i for i, name in enumerate(run.outputs)} for run in (self.reference, self.candidate))
        places = sorted((ours[link.reference.names[0]], theirs[link.candidate.names[0]]) for link in self.links[start:])
        if any(a[1] > b[1] for a, b in pairwise(places)):
            self.links[start:] = [replace(link, basis="convention") for link in self.links[start:]]

    def _add_from(self, sides: tuple[list[_Item], list[_Item]], i: int, j: int, basis: Basis) -> None:
        """Link two labelled values, with the unlabelled ones after either if those make the sizes equal."""
        a, b = sides[0][i], sides[1][j]
        if a.size != b.size:
            groups = [list(self._with_followers(side, sides[side], at)) for side, at in enumerate((i, j))]
            if counts := _equal_sizes(groups[0], groups[1]):
                self.add(groups[0][: counts[0]], groups[1][: counts[1]], basis)
                return
        is_answer = a.origin.is_result and (b.origin.is_result or not b.size)
        if a.size == b.size or (a.origin.times == b.origin.times == 1 and is_answer):
            self.add([a], [b], basis)

    def _with_followers(self, side: int, items: list[_Item], at: int) -> Iterator[_Item]:
        yield items[at]
        for item in (items[i] for i in range(at + 1, len(items))):
            if item.origin.label or item.name in self.taken[side]:
                return
            yield item

    def by_order(self, how: str) -> None:
        """Link what is left in the order of printing: all of it if the sizes add up, else each value that can be."""
        sides = self.free(0, how), self.free(1, how)
        results = [[item for item in items if item.origin.is_result] for items in sides]
        if not results[0]:
            return
        # Rows are numbered and settings echoed on one side and not on the other, so those count only if needed.
        choices = [
            [own, [item for item in items if item.origin.is_result or item.origin.is_counter], items]
            for own, items in zip(results, sides, strict=True)
        ]
        both_count = all(any(item.origin.is_counter for item in items) for items in sides)
        for ours, theirs in ((choices[0][i], choices[1][j]) for i, j in _CHOICES if i == j or not both_count):
            if groups := _in_step(ours, theirs):
                for own, other in groups:
                    if any(item.origin.is_result for item in own):
                        self.add(own, other, "position")
                return
        self._each_that_fits(results[0], results[1])

    def _each_that_fits(self, ours: list[_Item], theirs: list[_Item]) -> None:
        # Where the candidate prints less, the values that it leaves out are likely those that it holds as variables.
        held = {item.name for item in self.free(1, "variable", "working")}
        surplus = Counter(item.size for item in ours) - Counter(item.size for item in theirs)
        likeliest = sorted((item for item in ours if item.origin.variable in held), key=lambda i: not surplus[i.size])
        unprinted = set(likeliest[: max(0, len(ours) - len(theirs))])
        left, j = [], 0
        for item in (item for item in ours if item not in unprinted):
            places = range(j, min(len(theirs), j + _SKIP_LIMIT))
            fits = ((k, _equal_sizes([item], theirs[k : k + min(item.size, _PACK_LIMIT) + 1])) for k in places)
            k, counts = next(((k, counts) for k, counts in fits if counts), (j, None))
            if counts:
                self.add([item], theirs[k : k + counts[1]], "position")
                j = k + counts[1]
            else:
                left.append(item)
        # As many values of other sizes are left on each side: those differ in size.
        others = [item for item in theirs if item.name not in self.taken[1]]
        if len(left) == len(others) and all(item.origin.times == 1 for item in (*left, *others)):
            for own, other in zip(left, others, strict=True):
                self.add([own], [other], "position")

    def with_variables(self) -> None:
        """Link printed values that are left to the candidate's variables, and result variables of one name."""
        theirs = {item.name: item for item in self.free(1, "variable", "working")}
        waiting = [
            item
            for item in self.free(0, "printed", "plotted")
            if self._is_final(item) and may_go_unprinted(item.origin, self.reference, self.candidate, self.taken[1])
        ]
        names = match_names(dict.fromkeys(item.origin.variable or item.origin.label for item in waiting), theirs)
        for item in waiting:
            other = theirs.get(names.get(item.origin.variable or item.origin.label, ""))
            if other and (item.origin.is_result or item.name in self.optional):
                self.add([item], [other], "name")
        ours = self.free(0, "variable")
        computed = {name: item for name, item in theirs.items() if item.origin.how == "variable"}
        names = match_names([item.name for item in ours], computed)
        for item in ours:
            if item.name in names and (item.origin.is_result or _is_twin(item, computed[names[item.name]])):
                self.add([item], [computed[names[item.name]]], "name")
        printed = {
            item.origin.variable or item.origin.label: item
            for item in self.free(1, "printed")
            if item.origin.times == 1
        }
        rest = [item for item in self.free(0, "variable") if item.origin.is_result]
        names = match_names([item.name for item in rest], [*printed, *(n for n in theirs if n not in printed)])
        for item in (item for item in rest if item.name in names):
            self.add([item], [{**theirs, **printed}[names[item.name]]], "name")

    def _is_final(self, item: _Item) -> bool:
        """Return whether a value was printed once, and is what its variable ends as, if it has one."""
        end = self.reference.outputs.get(item.origin.variable)
        return item.origin.times == 1 and (end is None or same_bits(end, self.reference.outputs[item.name]))


_CHOICES = ((0, 0), (1, 1), (0, 1), (1, 0), (2, 2), (0, 2), (2, 0))
_FILLERS = frozenset("the a an is are was of at in for to and with by after value values result final".split())  # noqa: SIM905
_SKIP_LIMIT = 50  # printed values that may be passed over in the search for one of the right size
_PACK_LIMIT = 1000


def _is_twin(one: _Item, other: _Item) -> bool:
    """Return whether two variables that need not be compared are surely the same. A synonym is too weak for that."""
    return plain(one.name) == plain(other.name) and one.size == other.size


def _shape(value: Value) -> tuple[int, ...] | None:
    return value.shape if isinstance(value, np.ndarray) else None


def _equal_sizes(ours: Sequence[_Item], theirs: Sequence[_Item], i: int = 0, j: int = 0) -> tuple[int, int] | None:
    """Return where the fewest items from `i` and `j` on stop that hold equally many numbers on both sides."""
    if i >= len(ours) or j >= len(theirs):
        return None
    stops, sizes = [i + 1, j + 1], [ours[i].size, theirs[j].size]
    while sizes[0] != sizes[1]:
        side = int(sizes[1] < sizes[0])
        items = (ours, theirs)[side]
        if stops[side] == len(items):
            return None
        sizes[side] += items[stops[side]].size
        stops[side] += 1
    return stops[0], stops[1]


def _in_step(ours: list[_Item], theirs: list[_Item]) -> list[tuple[list[_Item], list[_Item]]]:
    """Return all the items of both sides in groups of equal size, or none if the sizes do not add up."""
    groups, i, j = [], 0, 0
    while stops := _equal_sizes(ours, theirs, i, j):
        groups.append((ours[i : stops[0]], theirs[j : stops[1]]))
        i, j = stops
    return groups if (i, j) == (len(ours), len(theirs)) else []
