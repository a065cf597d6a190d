"""Linking results where a side returns nothing: printed values by label, then by order, then with variables.

Only labels, names and sizes are looked at, never the values.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

import numpy as np

from gdbridge.correspond.ordering import Shown, lined_up
from gdbridge.execution.wire import same_bits
from gdbridge.model.correspondence import Basis, OutputLink, Part
from gdbridge.model.run import Origin, Run
from gdbridge.model.value import element_count
from gdbridge.names import match_names, plain, telling_words


def link_shown(
    reference: Run, candidate: Run, taken: tuple[Collection[str], Collection[str]], optional: Collection[str]
) -> list[OutputLink]:
    """Return the links for one pair of runs, leaving out the outputs that are `taken` already."""
    linker = _Linker((reference, candidate), (set(taken[0]), set(taken[1])), optional)
    linker.by_label()
    linker.by_order()
    linker.with_variables()
    return linker.links


def unprinted_test(reference: Run, candidate: Run, linked: Collection[str]) -> Callable[[Origin], bool]:
    """Return a test of whether a value that the reference prints may meet one that the candidate merely holds.

    It may not if the candidate could be showing a wrong answer in its place: a value that meets nothing, text of its
    own making, or this value's label.
    """
    shown = (name for name, origin in candidate.origins.items() if origin.how == "printed" and origin.is_result)
    spare = [element_count(candidate.outputs[name]) for name in shown if name not in linked]
    has_table, has_own_text = max(spare, default=0) > 1, bool(candidate.words.chosen - set(reference.words.said))
    has_own_plot = any(
        o.how == "plotted" and not o.is_counter and n not in linked for n, o in candidate.origins.items()
    )
    labels = {origin.label.casefold() for origin in candidate.origins.values()}
    texts: dict[str, list[set[str]]] = defaultdict(list)  # those with no value after them, by their first word
    for words in filter(None, map(telling_words, set(candidate.words.said) - labels)):
        texts[words[0]].append(set(words))

    def may_go_unprinted(origin: Origin) -> bool:
        if origin.how == "plotted" and has_own_plot:
            return False
        wanted = set(telling_words(origin.label or origin.variable))
        is_announced = any(wanted <= words for first in wanted for words in texts.get(first, ()))
        return not ((bool(spare) if origin.times == 1 else has_table) or is_announced or has_own_text)

    return may_go_unprinted


@dataclass(frozen=True)
class _Linker:
    runs: tuple[Run, Run]
    taken: tuple[set[str], set[str]]
    optional: Collection[str]
    links: list[OutputLink] = field(default_factory=list)

    def free(self, side: int, *hows: str) -> list[Shown]:
        run, items = self.runs[side], []
        for name, value in run.outputs.items():
            returned = Origin("printed", name, name, is_result=bool(side) or name not in self.optional)
            origin = run.origins.get(name, returned)
            if side and origin.how == "plotted":  # what the candidate prints as well takes nothing from its plots
                origin = replace(origin, is_result=not origin.is_counter)
            if name not in self.taken[side] and ("printed" if origin.how == "changed" else origin.how) in hows:
                shape = value.shape if isinstance(value, np.ndarray) else None
                is_held = origin.variable in self.runs[1 - side].outputs
                items.append(Shown(name, origin, element_count(value), shape, is_held))
        return items

    def add(self, ours: Sequence[Shown], theirs: Sequence[Shown], basis: Basis) -> None:
        a, b = ours[0], theirs[0]
        # Printed piece by piece, an array has lost its shape.
        is_pieces = a.shape != b.shape and a.size == b.size and max(a.origin.times, b.origin.times) > 1
        is_whole = len(ours) == len(theirs) == 1 and not is_pieces
        parts = []
        for group, taken in zip((ours, theirs), self.taken, strict=True):
            in_rows = len(group) > 1 and group[0].origin.times > 1 and len({item.origin.times for item in group}) == 1
            in_rows |= (
                len(group) > 1 and (group[0].size, len(group)) in (a.shape, b.shape) and group[0].size != len(group)
            )
            names = tuple(item.name for item in group)
            parts.append(Part(names, "whole" if is_whole else "columns" if in_rows else "joined"))
            taken.update(names)
        self.links.append(OutputLink(parts[0], parts[1], basis))

    def by_label(self) -> None:
        """Link the values that a label marks out on both sides: by all of it, or else by a word of it."""
        for keys_of in (_spelling, _wording, _names, _words):
            sides = self.free(0, "printed"), self.free(1, "printed")
            pairs = _marked_out(sides, keys_of)
            # A word may belong to the value before it, as in "after 5 steps x is", so one does not outweigh the order.
            for i, j in pairs if keys_of is not _words or len(pairs) > 1 else ():
                self._add_labelled(sides[0], i, sides[1], j)

    def _add_labelled(self, ours: list[Shown], i: int, theirs: list[Shown], j: int) -> None:
        """Link two labelled values, with the unlabelled ones after either if those make the sizes equal."""
        a, b = ours[i], theirs[j]
        if a.name in self.taken[0] or b.name in self.taken[1]:
            return
        groups = (
            [] if a.size == b.size else lined_up(self._with_followers(0, ours, i), self._with_followers(1, theirs, j))
        )
        is_answer = a.origin.is_result and (b.origin.is_result or not b.size) and a.origin.times == b.origin.times == 1
        if groups and (groups[0][0][0], groups[0][1][0]) == (a, b):
            self.add(*groups[0], "label")
        elif a.size == b.size or is_answer:
            self.add([a], [b], "label")

    def _with_followers(self, side: int, items: list[Shown], at: int) -> list[Shown]:
        later = (items[i] for i in range(at + 1, len(items)))
        return [items[at], *takewhile(lambda item: not item.origin.label and item.name not in self.taken[side], later)]

    def by_order(self) -> None:
        """Link what is left in the order in which it is printed, and likewise what is plotted along each axis."""
        self._in_order("printed")
        # Settings and inputs go first, since data may be drawn before a fit or after it.
        given = [[x for x in self.free(side, "plotted") if x.origin.is_echo and not x.origin.is_x] for side in (0, 1)]
        for group in lined_up(*given):
            self.add(*group, "position")
        self._in_order("plotted")
        self._with_their_xs()
        self._in_order("plotted", is_x=True)

    def _with_their_xs(self) -> None:
        """Link the x's of the curves that are linked. Numbers of points may start anywhere, but must be even."""
        xs = [{item.name: item for item in self.free(side, "plotted") if item.origin.is_x} for side in (0, 1)]
        x_of = [
            {y: own[x] for x, y in pairwise(run.outputs) if x in own} for own, run in zip(xs, self.runs, strict=True)
        ]
        for link in self.links.copy():
            ours, theirs = (
                [own[name] for name in part.names if name in own]
                for own, part in zip(x_of, (link.reference, link.candidate), strict=True)
            )
            if ours and sum(x.size for x in ours) == sum(x.size for x in theirs):
                if any(x.origin.is_result for x in (*ours, *theirs)):
                    self.add(ours, theirs, link.basis)
                else:
                    self.taken[1].update(x.name for x in theirs)

    def _in_order(self, how: str, is_x: bool = False) -> None:
        def free(side: int) -> list[Shown]:
            return [item for item in self.free(side, how) if item.origin.is_x == is_x]

        for group in lined_up(free(0), free(1)):
            self.add(*group, "position")
        # As many values are left on each side, so those differ in size or come in another order.
        left = [[item for item in free(side) if item.origin.is_result] for side in (0, 1)]
        if len(left[0]) == len(left[1]) and all(item.origin.times == 1 for item in (*left[0], *left[1])):
            for own, other in zip(*left, strict=True):
                self.add([own], [other], "convention" if own.size == other.size else "position")

    def with_variables(self) -> None:
        """Link printed values that are left to the candidate's variables, and result variables of one name."""
        held = {item.name: item for item in self.free(1, "variable", "working")}
        may_go_unprinted = unprinted_test(*self.runs, self.taken[1])
        waiting = [x for x in self.free(0, "printed", "plotted") if self._is_final(x) and may_go_unprinted(x.origin)]
        self._by_name([item for item in waiting if item.origin.is_result or item.name in self.optional], held)
        computed = {name: item for name, item in held.items() if item.origin.how == "variable"}
        # A variable that need not be compared is linked only to its very twin. A synonym is too weak for that.
        twins = {(plain(name), item.size) for name, item in computed.items()}
        variables = self.free(0, "variable")
        self._by_name([x for x in variables if x.origin.is_result or (plain(x.name), x.size) in twins], computed)
        printed = {_called(item): item for item in self.free(1, "printed") if item.origin.times == 1}
        self._by_name([item for item in self.free(0, "variable") if item.origin.is_result], held | printed)

    def _by_name(self, ours: list[Shown], theirs: dict[str, Shown]) -> None:
        names = match_names(dict.fromkeys(map(_called, ours)), theirs)
        for item in (item for item in ours if _called(item) in names):
            self.add([item], [theirs[names[_called(item)]]], "name")

    def _is_final(self, item: Shown) -> bool:
        """Return whether a value was printed once, and is what its variable ends as, if it has one."""
        end = self.runs[0].outputs.get(item.origin.variable)
        return item.origin.times == 1 and (end is None or same_bits(end, self.runs[0].outputs[item.name]))


def _called(item: Shown) -> str:
    return item.origin.variable or item.origin.label


def _spelling(item: Shown) -> Iterable[str]:
    return [item.origin.label]


def _wording(item: Shown) -> Iterable[str]:
    """Return the label without its fillers, or else the variable, which a label on the other side may name."""
    return [plain("".join(telling_words(item.origin.label)) or item.origin.variable)]


def _names(item: Shown) -> Iterable[str]:
    return [*_wording(item), plain(item.origin.variable)]


def _words(item: Shown) -> Iterable[str]:
    return telling_words(item.origin.label) * item.origin.is_result


def _marked_out(
    sides: tuple[list[Shown], list[Shown]], keys_of: Callable[[Shown], Iterable[str]]
) -> list[tuple[int, int]]:
    """Return the places of the values that share a key which both sides use equally often, and that have no rival."""
    places: dict[tuple[str, bool], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate(sides):
        for i, item in enumerate(items):
            for key in set(keys_of(item)) - {""} if not item.origin.is_counter else ():
                # A label may serve both a table and the closing line, so those are counted apart.
                places[key, item.origin.times == 1][side].append(i)
    pairs = {pair for own, other in places.values() if len(own) == len(other) for pair in zip(own, other, strict=True)}
    pairs = {(i, j) for i, j in pairs if sides[0][i].origin.label or sides[1][j].origin.label}
    uses = [Counter(pair[side] for pair in pairs) for side in (0, 1)]
    return sorted((i, j) for i, j in pairs if uses[0][i] == uses[1][j] == 1)
