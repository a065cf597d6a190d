"""Rewriting Octave code so that it logs what each statement and each part of an expression computes."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import POWERS, PRODUCTS
from gdbridge.languages.octave.parse import PRINTERS, as_assignment, routines, statements_of
from gdbridge.languages.outline import Edit, Routine, Source
from gdbridge.languages.statements import Kind, Marks, RecordedStatement, Role

_ARITHMETIC = {"+", "-", *PRODUCTS, *POWERS}
_SIZING = {"size", "numel", "length", "rows", "columns", "isempty"}  # these use no element
_COPYING = {"double", "reshape", "squeeze", "deal"}


def record_edits(source: Source, marks: Marks) -> list[Edit]:
    return [edit for routine in routines(source) for edit in _Recorder(routine, marks).edits()]


def _targets_in(nodes: Iterable[s.Node]) -> Iterator[s.Node]:
    assignments = filter(None, map(as_assignment, s.descendants(*nodes)))
    return (target for assignment in assignments for target in s.targets_of(assignment.target))


class _Recorder:
    def __init__(self, routine: Routine, marks: Marks) -> None:
        self.routine, self.marks = routine, marks
        self.variables = set(routine.variables)

    def edits(self) -> Iterator[Edit]:
        node = self.routine.node
        yield from self._function(node) if self.routine.name else self._block(statements_of(self.routine), None)

    def _function(self, node: s.Function) -> Iterator[Edit]:
        own = [each for each in node.body if not isinstance(each, s.Function)]
        body = [each for each in own if not (isinstance(each, s.Block) and each.keyword == "arguments")]
        if body:
            entry, names = self._new(node, "enter", None, []), [*filter(None, map(s.name_of, node.parameters))]
            self.variables |= {*names, *(s.name_of(s.root(target)) for target in _targets_in(body))}
            given = "".join(f"try, {self._call(entry, 'write', name, name)} end; " for name in names)
            yield Edit(body[0].start, body[0].start, f"{given}{self._call(entry, 'end')} ")
            # What the function returns is logged as a statement that stands on no line of its own.
            outputs = frozenset(s.names_in(*node.outputs))
            returned = RecordedStatement(entry.source, 0, 0, "return", None, outputs, outputs)
            leaving = f"{self._call(returned, 'end')} {self._call(entry, 'leave')} "
            jumps = (each for each in s.descendants(*body) if isinstance(each, s.Jump) and each.keyword == "return")
            yield from self._block(body, None)
            yield from (Edit(jump.start, jump.start, leaving) for jump in jumps)
            yield Edit(body[-1].end, body[-1].end, f"; {leaving}")
        for nested in (each for each in node.body if isinstance(each, s.Function)):
            yield from self._function(nested)

    def _block(self, nodes: Iterable[s.Node], parent: RecordedStatement | None) -> Iterator[Edit]:
        for node in nodes:
            if isinstance(node, s.Evaluation):
                yield from self._evaluation(node, parent)
            elif isinstance(node, s.Block):
                yield from self._clauses(node, parent)

    def _evaluation(self, node: s.Evaluation, parent: RecordedStatement | None) -> Iterator[Edit]:
        targets: list[s.Node] = []
        value, updates = node.expression, False
        while assignment := as_assignment(value):
            targets += s.targets_of(assignment.target)
            value, updates = assignment.value, updates or assignment.operator != "="
        stored = [target for target in targets if isinstance(target, s.Index | s.Field)]
        kind: Kind = "store" if stored else "assign" if targets else "show"
        own = self._new(node, kind, parent, [value, *(targets if updates else stored)], updates)
        # Logging a call asks one output of it, which is right only where there is one target.
        yield from self._parts(value, own, is_whole_logged=len(targets) == 1)
        names = dict.fromkeys(filter(None, (s.name_of(s.root(target)) for target in targets)))
        writes = " ".join(self._call(own, "write", name, name) for name in names)
        yield Edit(node.end, node.end, f"; {writes} {self._call(own, 'end')}")

    def _clauses(self, block: s.Block, parent: RecordedStatement | None) -> Iterator[Edit]:
        inside = parent
        for clause in block.clauses:
            header = clause.header
            if isinstance(header, s.Assignment) and block.keyword in ("for", "parfor"):
                own = self._new(header, "for", parent, [header.value])
                inside, name = self._new(header, "pass", own, [header.value]), s.name_of(header.target)
                counting = f"gdbridge_passes_of({self.marks.new(own, 'end')}, "
                yield from self._around(header.value, counting, self._parts(header.value, own))
                writing = self._call(inside, "write", name, name) if name else ""
                yield Edit(clause.header_end, clause.header_end, f", {writing} {self._call(inside, 'end')} ")
            elif header and clause.keyword in ("if", "elseif", "while", "until", "switch"):
                exits = any(isinstance(n, s.Jump) and n.keyword != "continue" for c in block.clauses for n in c.body)
                kind: Kind = "while" if clause.keyword in ("while", "until") else "test"
                inside = self._new(header, kind, inside, [header], exits=exits)
                yield from self._around(
                    header, f" gdbridge_record({self.marks.new(inside, 'end')}, ", self._parts(header, inside)
                )
            yield from self._block(clause.body, inside)

    def _new(
        self,
        node: s.Node,
        kind: Kind,
        parent: RecordedStatement | None,
        read: Sequence[s.Node],
        updates: bool = False,
        exits: bool = False,
    ) -> RecordedStatement:
        source, inner = self.routine.source, list(s.descendants(*read))
        picked = {each.target for each in inner if isinstance(each, s.Index) and each.bracket == "("}
        picked |= {given for each in inner if s.callee(each) in _SIZING for given in s.arguments_of(each)}
        reads = s.names_in(*read)
        whole = {each.name for each in inner if isinstance(each, s.Name) and each not in picked}
        computes = updates or any(
            (isinstance(each, s.Binary) and each.operator in _ARITHMETIC)
            or s.callee(each) not in {"", *self.variables, *_COPYING}
            for each in inner
        )
        line, last = (bisect_right(source.line_starts, at) for at in (node.start, node.end - 1))
        last = line if kind == "enter" else last
        text = source.text[node.start : getattr(node, "header_end", node.end)]
        indices = s.names_in(
            *(given for each in inner if s.callee(each) in self.variables for given in s.arguments_of(each))
        )
        return RecordedStatement(
            source,
            line,
            last,
            kind,
            parent,
            frozenset(reads),
            frozenset(whole),
            computes,
            exits,
            frozenset(indices),
            text,
        )

    def _call(self, statement: RecordedStatement, role: Role, value: str = "[]", variable: str = "") -> str:
        return f"gdbridge_record({self.marks.new(statement, role, variable)}, {value});"

    @staticmethod
    def _around(node: s.Node, opening: str, inner: Iterable[Edit]) -> Iterator[Edit]:
        yield Edit(node.start, node.start, opening)
        yield from inner
        yield Edit(node.end, node.end, ")")

    def _parts(self, node: s.Node, statement: RecordedStatement, is_whole_logged: bool = True) -> Iterator[Edit]:
        """Yield the edits that log each operation, call and index in an expression."""
        if isinstance(node, s.Anonymous):
            yield from self._anonymous(node)
            return
        is_pick = s.name_of(s.root(node)) in self.variables and isinstance(node, s.Index)
        children: Iterable[s.Node] = [] if isinstance(node, s.Field) else s.children(node)
        if is_pick:  # `end` and `:` mean something only right inside a variable's index
            children = [each for each in children if not any(isinstance(n, s.Mark) for n in s.descendants(each))]
        inner = (edit for child in children for edit in self._parts(child, statement))
        is_value = bool(s.callee(node)) or (isinstance(node, s.Binary | s.Prefix) and node.operator in _ARITHMETIC)
        # Other edits rewrite what has text in it.
        if is_value and is_whole_logged and not any(isinstance(each, s.Text) for each in s.descendants(node)):
            variable = s.name_of(s.root(node)) * is_pick
            mark = self.marks.new(statement, "part", variable, s.names_in(node))
            yield from self._around(node, f"gdbridge_record({mark}, ", inner)
        else:
            yield from inner

    def _anonymous(self, node: s.Anonymous) -> Iterator[Edit]:
        if s.callee(node.body) in {"deal", *PRINTERS} or any(isinstance(n, s.Text) for n in s.descendants(node)):
            return
        entry, own = self._new(node, "enter", None, []), self._new(node.body, "return", None, [node.body])
        names = [name for name in map(s.name_of, node.parameters) if name]
        self.variables |= set(names)
        starts = (
            "".join(f"{self._call(entry, 'write', name, name)[:-1]}, " for name in names)
            + self._call(entry, "end")[:-1]
        )
        leave, end = self.marks.new(entry, "leave"), self.marks.new(own, "end")
        opening = f"gdbridge_last({starts}, gdbridge_record({leave}, gdbridge_record({end}, "
        yield Edit(node.body.start, node.body.start, opening)
        yield from self._parts(node.body, own, is_whole_logged=False)
        yield Edit(node.body.end, node.body.end, ")))")
