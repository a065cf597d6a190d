"""Rewriting the places where Octave would not accept the objects that stand-ins for graphics return."""

from collections.abc import Collection, Iterator

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import COMPARISONS
from gdbridge.languages.octave.parse import routines, statements_of
from gdbridge.languages.octave.stand_ins import FIGURE_VALUES, GRAPHICS, RETURN_HANDLES
from gdbridge.languages.outline import Edit, Routine, Source

# Octave's own functions that draw only if they are asked for no outputs.
_COMPUTING = {"hist", "rose", "peaks", "sphere", "cylinder", "ellipsoid", "freqz", "voronoi"}
_COMPUTING |= {"ode45", "ode23", "ode23s", "ode15s"}


def graphics_edits(source: Source, defined: Collection[str]) -> Iterator[Edit]:
    """Yield the edits for a file. The functions in `defined` are the user's own."""
    for routine in routines(source):
        if called := (routine.mentions & (FIGURE_VALUES | _COMPUTING)) - {*defined, *routine.variables}:
            yield from _Graphics(routine, called).edits()


class _Graphics:
    def __init__(self, routine: Routine, called: frozenset[str]) -> None:
        self.routine, self.computing = routine, called & _COMPUTING
        self.drawn = set(called & FIGURE_VALUES)  # the functions and variables whose value may come from a figure

    def edits(self) -> Iterator[Edit]:
        for node in s.descendants(*statements_of(self.routine)):
            if isinstance(node, s.Evaluation):
                yield from self._statement(node.expression)
            elif isinstance(node, s.Clause) and node.keyword == "for" and isinstance(node.header, s.Assignment):
                yield from self._loop(node, node.header)
            elif s.callee(node) == "numel" and list(map(self._is_drawn, s.arguments_of(node))) == [True]:
                # Octave itself calls numel to index an object, so the class cannot replace it.
                yield Edit(node.start, node.start + len("numel"), "gdbridge_count")
            for condition in filter(self._is_drawn, _conditions(node)):
                yield Edit(condition.start, condition.start, " gdbridge_condition(")
                yield Edit(condition.end, condition.end, ")")

    def _is_drawn(self, node: s.Node) -> bool:
        return not self.drawn.isdisjoint(s.names_in(node))

    def _statement(self, node: s.Node) -> Iterator[Edit]:
        if (s.callee(node) or s.name_of(node)) in self.computing:
            yield Edit(node.start, node.start, "[~, ~] = ")
        if not isinstance(node, s.Assignment):
            return
        origin = s.name_of(s.root(node.value))
        if origin in self.drawn and (array := s.callee(node.target)):
            yield Edit(node.start, node.start, self._making_room(array, origin))
        if self._is_drawn(node.value):
            self.drawn |= {s.name_of(s.root(target)) for target in s.targets_of(node.target)}

    def _making_room(self, array: str, origin: str) -> str:
        """Return the code that lets an array of numbers take a handle, if that is what `origin` is or returns."""
        is_handle = f"isa({origin}, 'gdbridge_graphic') && gdbridge_is_handle({origin})"
        if origin in RETURN_HANDLES - self.routine.variables:
            is_handle = f"~exist('{origin}', 'var')"
        elif origin not in self.routine.variables:
            return ""
        converting = f"try, {array} = gdbridge_handles({array}); catch, {array} = gdbridge_graphic(0); end"
        return f"if {is_handle}, {converting}; end; "

    def _loop(self, loop: s.Clause, header: s.Assignment) -> Iterator[Edit]:
        if not (self._is_drawn(header.value) and isinstance(header.target, s.Name)):
            return
        name = header.target.name
        self.drawn.add(name)
        actions = [node.expression for node in s.descendants(*loop.body) if isinstance(node, s.Evaluation)]
        only_draws = all(
            isinstance(action.target, s.Field) and self._is_drawn(s.root(action.target))
            if isinstance(action, s.Assignment)
            else s.callee(action) in {*GRAPHICS, "delete"}
            for action in actions
        )
        yield Edit(header.value.start, header.value.start, "gdbridge_passes((")
        yield Edit(header.value.end, header.value.end, f"), {int(only_draws)})")
        yield Edit(loop.header_end, loop.header_end, f", {name} = {name}{{1}}; ")


def _conditions(node: s.Node) -> list[s.Node]:
    """Return the expressions directly inside a node that are taken as true or false, less the comparisons."""
    found = []
    if isinstance(node, s.Clause) and node.keyword in ("if", "elseif", "while", "until") and node.header:
        found = [node.header]
    elif isinstance(node, s.Binary) and node.operator in ("&&", "||"):
        found = [node.left, node.right]
    return [each for each in found if getattr(s.bare(each), "operator", "") not in {*COMPARISONS, "&&", "||", "&", "|"}]
