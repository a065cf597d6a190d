"""The part that each variable plays which picks elements out of an array.

Standing in a subscript does not make a number a position. In `v(n)` and `err(k)` it is as often a size or a number
of passes, which is the same in a language that counts from 0.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gdbridge.languages.loops import builds_up, counters
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.parse import as_assignment, statements_of
from gdbridge.languages.outline import Routine, walk
from gdbridge.languages.program import Program, kept_when_frozen

_SIZES = {"numel", "length", "size", "rows", "columns"}
ROUNDING = {"floor", "ceil", "round", "fix", "double", "int32", "int64"}


@dataclass(frozen=True, eq=False)
class Subscripts:
    """Sorts one routine's subscripts. `labels` are its parameters that are known to hold positions."""

    routine: Routine
    labels: Collection[str] = ()

    @cached_property
    def positions(self) -> set[str]:
        """The variables that a search moves over an array, and the ranges that are used to order one."""
        computed = {name for name, value in self._assigned if not self._is_arithmetic(value)}
        ranges = {name for name, value in self._assigned if is_enumeration(value)}
        ordering = {*self._picking(self._nodes), *self._rearranged}
        return ((self._walking - self._passes - computed) | (ranges & ordering)) - self._counts

    @cached_property
    def possible_positions(self) -> set[str]:
        """The variables that pick elements or are held against labels, less those that the code shows to be counts."""
        compared = {name for name, _ in self._comparisons(self._nodes)} & self._looping
        return {*self._picking(self._nodes), *compared} - self._counts

    @cached_property
    def _counts(self) -> set[str]:
        """The sizes, the ends of ranges, and the counters of passes that number only the entries of a log."""
        sizes = {name for name, value in self._assigned if s.callee(value) in _SIZES}
        sizes -= {name for name, value in self._assigned if s.callee(value) not in _SIZES}
        ends = {s.name_of(node.last) for node in self._nodes if isinstance(node, s.Range)} - self._looping
        in_data = [
            node
            for node in self._nodes
            if isinstance(node, s.Index)
            if s.callee(node) in self.routine.parameters or sum(not isinstance(a, s.Mark) for a in node.arguments) > 1
        ]
        return sizes | ends | (self._passes - self._walking - set(self._picking(in_data)))

    @cached_property
    def _passes(self) -> set[str]:
        """The counters of the loops that build up a result."""
        loops = (each for each in walk(self.routine.body) if each.is_loop and builds_up(each))
        return {name for loop in loops for name in counters(loop)}

    @cached_property
    def _walking(self) -> set[str]:
        """The variables that a loop moves over the labels, or over an array which that loop does not write."""
        found: set[str] = set()
        for loop in (n for n in self._nodes if isinstance(n, s.Block) and n.keyword in ("for", "while", "do")):
            nodes = list(s.descendants(loop))
            written = {s.name_of(s.root(target)) for target in _targets(nodes)}
            labelled = {name for name, other in self._comparisons(nodes) if other in self.labels}
            found |= {*self._picking(nodes, but=written), *labelled} & written
        return found

    @cached_property
    def _nodes(self) -> list[s.Node]:
        return list(s.descendants(*statements_of(self.routine)))

    @cached_property
    def _headers(self) -> list[s.Assignment]:
        return [n.header for n in self._nodes if isinstance(n, s.Clause) and isinstance(n.header, s.Assignment)]

    @cached_property
    def _looping(self) -> set[str]:
        return s.names_in(*(header.target for header in self._headers))

    @cached_property
    def _assigned(self) -> list[tuple[str, s.Node]]:
        """Each variable with each value that a statement gives to the whole of it."""
        assignments = (a for node in self._nodes if (a := as_assignment(node)) and node not in self._headers)
        return [(s.name_of(target), a.value) for a in assignments for target in s.targets_of(a.target)]

    @cached_property
    def _rearranged(self) -> set[str]:
        """The arrays whose elements change places, as in p([i j]) = p([j i])."""
        assignments = (node for node in self._nodes if isinstance(node, s.Assignment))
        return {s.callee(a.target) for a in assignments if s.callee(a.target) == s.callee(a.value)}

    def _picking(self, nodes: Sequence[s.Node], but: Collection[str] = ()) -> Iterator[str]:
        """Yield the names that are a whole subscript of an array that is read."""
        stored, arrays = _targets(nodes), self.routine.variables - set(but)
        for node in nodes:
            if isinstance(node, s.Index) and s.name_of(s.root(node)) in arrays and node not in stored:
                yield from filter(None, map(s.name_of, node.arguments))

    def _comparisons(self, nodes: Sequence[s.Node]) -> Iterator[tuple[str, str]]:
        """Yield the name on either side of each ==, with the variable on its other side."""
        for node in (n for n in nodes if isinstance(n, s.Binary) and n.operator == "=="):
            for own, other in ((node.left, node.right), (node.right, node.left)):
                if variable := s.name_of(s.root(other)):
                    yield s.name_of(own), variable

    def _is_arithmetic(self, value: s.Node) -> bool:
        return all(s.callee(node) in {"", *ROUNDING, *self.routine.variables} for node in s.descendants(value))


def _targets(nodes: Sequence[s.Node]) -> set[s.Node]:
    return {target for node in nodes if (a := as_assignment(node)) for target in s.targets_of(a.target)}


def is_enumeration(value: s.Node) -> bool:
    """Return whether a value is a range or a random whole number, which is a position only if it is used as one."""
    while isinstance(value := s.bare(value), s.Postfix):
        value = value.operand
    return isinstance(value, s.Range) or s.callee(value) == "randi"


@kept_when_frozen
def used_as_subscripts(program: Program) -> set[str]:
    """Return the entry's variables whose own value becomes a subscript: there, in a copy, or in a function."""
    functions = {routine.name: routine for routine in program.routines}
    found: set[tuple[Routine, str]] = set()
    copies: list[tuple[tuple[Routine, str], tuple[Routine, str]]] = []  # from, to
    for routine in program.routines:
        for node in s.descendants(*statements_of(routine)):
            given = [(routine, s.name_of(argument)) for argument in s.arguments_of(node)]
            if isinstance(node, s.Assignment):
                copies += [((routine, name), (routine, s.name_of(node.target))) for name in _listed(node.value)]
            elif isinstance(node, s.Index) and s.name_of(s.root(node)) in routine.variables:
                found |= {(routine, name) for argument in node.arguments for name in _listed(argument)}
            elif callee := functions.get(s.callee(node)):
                copies += zip(given, ((callee, name) for name in callee.parameters), strict=False)
    while new := {source for source, copy in copies if copy in found} - found:
        found |= new
    return {name for routine, name in found if routine is program.entry}


def _listed(node: s.Node) -> list[str]:
    """Return `i` for i, and `i` and `j` for [i j]."""
    return list(filter(None, map(s.name_of, s.elements(node) if isinstance(node, s.Matrix) else [node])))
