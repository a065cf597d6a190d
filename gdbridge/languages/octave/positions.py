"""Telling which values of Octave code are positions in an array, by following where they come from.

A position is a number that would be 1 less if arrays counted from 0. So a position plus a count is a position, and
the distance between two positions is none. Each value gets the factor by which it would move; a position's is 1.
The code is read twice: for what it shows to be a position, and for what may be one or may be a count.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import TRANSPOSES, parse_expression
from gdbridge.languages.octave.parse import statements_of
from gdbridge.languages.octave.subscripts import ROUNDING, Subscripts, is_enumeration
from gdbridge.languages.outline import Routine
from gdbridge.languages.program import Program

Role: TypeAlias = Literal["position", "either", "count"]

# Octave's functions that return positions, each with the outputs that are, from 0.
_LOCATING = {
    **dict.fromkeys(("lookup", "strfind", "findstr", "index", "rindex", "sub2ind", "randperm"), (0,)),
    **dict.fromkeys(("delaunay", "convhull", "dsearchn", "tsearch", "symrcm", "amd", "colamd", "kmeans"), (0,)),
    **dict.fromkeys(("min", "max", "cummin", "cummax", "sort", "sortrows", "ismember", "histc", "setdiff"), (1,)),
    **dict.fromkeys(("unique", "intersect", "union"), (1, 2)),
    **dict.fromkeys(("lu", "qr"), (2, 3)),
    "find": (0, 1),
    "ind2sub": (0, 1, 2, 3),
}
# Those whose first output is made of the elements of their arguments, perhaps rounded.
_SELECTING = {
    *("min", "max", "median", "mode", "sort", "sortrows", "unique", "setdiff", "intersect", "union", "deal"),
    *("reshape", "repmat", "squeeze", "transpose", "flip", "fliplr", "flipud", "circshift", "horzcat", "vertcat"),
    *(*ROUNDING, "num2cell", "cell2mat", "num2str"),
}
_DEPTH_LIMIT = 6  # variables that a position may pass through
_Asked = frozenset[tuple[Routine, str]]  # the variables being worked out, so that a loop of definitions ends


def role_of(program: Program, routine: str, expression: str, labels: Collection[str] = ()) -> Role:
    """Return whether an expression in a routine gives positions. `labels` are the entry's parameters that hold some."""
    own, node = next((r for r in program.routines if r.name == routine), program.entry), parse_expression(expression)
    surely, possibly = (
        1 in _flows(program, frozenset(labels), is_lenient).factors(own, node, frozenset())
        for is_lenient in (False, True)
    )
    return "position" if surely and possibly else "either" if surely or possibly else "count"


@lru_cache(maxsize=64)
def _flows(program: Program, labels: frozenset[str], is_lenient: bool) -> "_Flows":
    return _Flows(program, labels, is_lenient)


@dataclass(frozen=True, eq=False)
class _Flows:
    program: Program
    labels: frozenset[str]
    is_lenient: bool  # what may be a position is taken for one

    @cached_property
    def _definitions(self) -> dict[tuple[Routine, str], list[tuple[s.Node, int]]]:
        """What each variable or field is set to, with which of that value's outputs it takes."""
        found: dict[tuple[Routine, str], list[tuple[s.Node, int]]] = {}
        for routine in self.program.routines:
            nodes = list(s.descendants(*statements_of(routine)))
            # A range may be a list of positions as a value, but a loop over one may merely count its passes.
            counting = [n.header for n in nodes if isinstance(n, s.Clause) and _counts(n.header)]
            for assignment in (n for n in nodes if isinstance(n, s.Assignment) and n not in counting):
                for output, target in enumerate(s.targets_of(assignment.target) * (assignment.operator == "=")):
                    for field, value in _fields(assignment.value):
                        found.setdefault((routine, _path(target) + field), []).append((value, output))
        return found

    @cached_property
    def _subscripts(self) -> set[tuple[Routine, str]]:
        """The variables that are positions by their use."""
        found = {(self.program.entry, name) for name in self.labels}
        for routine in self.program.routines:
            used = Subscripts(routine, self.labels if routine is self.program.entry else ())
            found |= {(routine, name) for name in used.positions}
            found |= {(routine, name) for name in used.possible_positions if self.is_lenient}
        return found

    def _variable(self, routine: Routine, path: str, asked: _Asked) -> set[float]:
        if (routine, path) in self._subscripts:
            return {1}
        if (routine, path) in asked or len(asked) > _DEPTH_LIMIT:
            return {0}
        asked |= {(routine, path)}
        each = (
            self.factors(routine, value, asked, output) for value, output in self._definitions.get((routine, path), ())
        )
        return set().union(*each) - {0} or {0}

    def factors(self, routine: Routine, node: s.Node, asked: _Asked, output: int = 0) -> set[float]:
        """Return the factors that a value may have. Several branches, or the columns of a table, may give several."""

        def of(*inner: s.Node) -> set[float]:
            return set().union(*(self.factors(routine, each, asked) for each in inner)) - {0} or {0}

        name = s.callee(node) or s.name_of(node)
        if s.name_of(s.root(node)) in routine.variables:
            return self._variable(routine, _path(node), asked)
        if own := next((each for each in self.program.routines if each.name == name != ""), None):
            return self._variable(own, own.outputs[output], asked) if output < len(own.outputs) else {0}
        if (self.is_lenient and is_enumeration(node)) or output in _LOCATING.get(name, ()):
            return {1}
        if (name in _SELECTING and not output) or isinstance(node, s.Matrix | s.Parenthesised):
            return of(*(s.arguments_of(node) or s.children(node)))
        match node:
            case s.Index(target=s.Index() as inner) | s.Assignment(value=inner):
                return of(inner)
            case s.Postfix() if node.operator in TRANSPOSES:
                return of(node.operand)
            case s.Binary(operator="+" | "-"):
                return {a + (b if node.operator == "+" else -b) for a in of(node.left) for b in of(node.right)}
            case s.Binary(operator="/" | "./", right=s.Number(text=divisor)) if divisor.isdigit() and int(divisor):
                return {a / int(divisor) for a in of(node.left)}
        return {0}


def _counts(header: s.Node | None) -> bool:
    return isinstance(header, s.Assignment) and isinstance(s.bare(header.value), s.Range)


def _path(node: s.Node) -> str:
    """Return a variable with its fields and without its indices: `r.p` for r(2).p{1}."""
    if isinstance(node, s.Index | s.Field):
        return _path(node.target) + (
            f".{node.name}" if isinstance(node, s.Field) and isinstance(node.name, str) else ""
        )
    return s.name_of(node)


def _fields(value: s.Node) -> Iterator[tuple[str, s.Node]]:
    """Yield each field of struct('name', value, ...) as `.name`, or else the whole value under no name."""
    arguments = s.arguments_of(value) if s.callee(value) == "struct" else ()
    yield from (
        (f".{key.value}", v) for key, v in zip(arguments[::2], arguments[1::2], strict=False) if isinstance(key, s.Text)
    )
    yield "", value
