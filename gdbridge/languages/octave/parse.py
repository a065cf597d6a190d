"""The outline of an Octave file, read off its syntax tree."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import COMPARISONS, POWERS, PRODUCTS, STEPS, TRANSPOSES
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.signatures import signature_of
from gdbridge.languages.outline import OFFSET, Routine, Source, Statement

PRINTERS = {"fprintf", "printf", "puts", "fputs", "disp", "display", "fdisp"}
FORMATTERS = {"sprintf", "num2str", "mat2str", "int2str"}
# The functions that take sizes, each with the position of its first.
_FIRST_SIZE = dict.fromkeys(
    ("zeros", "ones", "eye", "speye", "rand", "randn", "cell", "nan", "NaN", "true", "false"), 0
)
_FIRST_SIZE |= {"reshape": 1, "repmat": 1, "linspace": 2, "logspace": 2}
_ARITHMETIC = {"+", "-", *PRODUCTS, *POWERS}


@lru_cache(maxsize=256)
def routines(source: Source) -> list[Routine]:
    """Return the file's functions in order, then its top-level code if it has any. A class gives its methods."""
    body, outliner = parse(source.text).body, _Outliner(source)
    if is_class(source):
        return [outliner.function(node) for node in s.descendants(*body) if isinstance(node, s.Function)]
    functions = [outliner.function(node) for node in body if isinstance(node, s.Function)]
    loose = [node for node in body if not isinstance(node, s.Function)]
    # `1;` only marks a script.
    has_code = any(not (isinstance(node, s.Evaluation) and isinstance(node.expression, s.Number)) for node in loose)
    if not has_code or isinstance(body[0], s.Function):
        return functions
    return [*functions, Routine("", source, 1, outliner.block(loose), tuple(loose), _mentions(loose))]


def is_class(source: Source) -> bool:
    return any(isinstance(node, s.Block) and node.keyword == "classdef" for node in parse(source.text).body[:1])


def statements_of(routine: Routine) -> tuple[s.Node, ...]:
    """Return the syntax of a function's body, or of a file's top-level code."""
    return routine.node.body if routine.name else routine.node  # type: ignore[no-any-return]


class _Outliner:
    def __init__(self, source: Source) -> None:
        self.source = source

    def function(self, node: s.Function) -> Routine:
        signature = signature_of(node)
        declared = (n for n in s.descendants(node) if isinstance(n, s.Declaration) and n.keyword == "global")
        return Routine(
            node.name,
            self.source,
            bisect_right(self.source.line_starts, node.start),
            self.block(node.body),
            node,
            _mentions(node.body),
            outer=frozenset(s.names_in(*declared)),
            **signature._asdict(),
        )

    def block(self, nodes: Iterable[s.Node]) -> list[Statement]:
        return [self._statement(node) for node in nodes if not isinstance(node, s.Function | s.Property)]

    def _statement(self, node: s.Node) -> Statement:
        statement = Statement(bisect_right(self.source.line_starts, node.start), node)
        if isinstance(node, s.Block):
            self._note_block(statement, node)
        elif isinstance(node, s.Evaluation):
            _note_usage(statement, node)
            _note_evaluation(statement, node)
        elif isinstance(node, s.Jump):
            statement.leaves = node.keyword != "continue"
        else:
            _note_reads(statement, node)
        return statement

    def _note_block(self, statement: Statement, block: s.Block) -> None:
        headers = [clause.header for clause in block.clauses if clause.header]
        statement.body = self.block(inner for clause in block.clauses for inner in clause.body)
        statement.kind = "while" if block.keyword in ("while", "do") else "branch"
        for header in headers:
            _note_usage(statement, header)
            if block.keyword in ("for", "parfor") and isinstance(header, s.Assignment):
                statement.kind, statement.writes = "for", s.names_in(header.target)
                statement.reads = s.names_in(header.value)
                if not any(isinstance(inner, s.Range) for inner in s.descendants(header.value)):
                    statement.indexed[""] = statement.reads  # it walks through a matrix, not a range
            else:
                _note_reads(statement, header)


def as_assignment(node: s.Node) -> s.Assignment | None:
    """Return an expression if it assigns, with `k++` as `k += 1`."""
    if isinstance(node, s.Prefix | s.Postfix) and node.operator in STEPS:
        return s.Assignment(node.start, node.end, f"{node.operator[0]}=", node.operand, s.Number(0, 0, "1"))
    return node if isinstance(node, s.Assignment) else None


def _note_evaluation(statement: Statement, node: s.Evaluation) -> None:
    if not (assignment := as_assignment(node.expression)):
        _note_reads(statement, node)
        if s.callee(node.expression) in PRINTERS or (isinstance(node.expression, s.Name) and not node.quiet):
            statement.shows = set(_shown(node.expression))
        return
    target, value = assignment.target, assignment.value
    _note_targets(statement, target)
    while isinstance(value, s.Assignment):  # a = b = 0
        _note_targets(statement, value.target)
        value = value.value
    operators = [inner for inner in s.descendants(value) if isinstance(inner, s.Binary | s.Prefix)]
    arithmetic = [inner for inner in operators if inner.operator in _ARITHMETIC]
    statement.computes = assignment.operator != "=" or bool(arithmetic)
    statement.is_literal = (
        assignment.operator == "=" and not s.names_in(value) and all(isinstance(x, s.Prefix) for x in arithmetic)
    )
    statement.shows = set() if node.quiet else statement.targets
    read: Sequence[s.Node] = [value]
    if assignment.operator in ("+=", "-="):
        statement.adds = True
    elif assignment.operator != "=":
        read = [target, value]
    elif len(terms := _terms(value)) > 1 and _is_same(terms[0], target):
        statement.adds, read = True, terms[1:]
    elif (
        isinstance(value, s.Matrix)
        and len(joined := s.elements(value)) > 1
        and s.name_of(joined[0]) == s.name_of(target) != ""
    ):
        statement.grows, read = True, joined[1:]
    _note_reads(statement, *read)


def _terms(node: s.Node) -> list[s.Node]:
    """Return what a chain of + and - joins."""
    terms = []
    while isinstance(node, s.Binary) and node.operator in ("+", "-"):
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)]


def _is_same(one: s.Node, other: s.Node) -> bool:
    def spelled(node: s.Node) -> list[object]:
        return [(type(n), [v for v in vars(n).values() if isinstance(v, str)]) for n in s.descendants(node)]

    return type(one) is type(other) and spelled(one) == spelled(other)


def _note_targets(statement: Statement, left: s.Node) -> None:
    for target in s.targets_of(left):
        if isinstance(target, s.Name):
            statement.writes.add(target.name)
        elif name := s.name_of(s.root(target)):
            indices = (n for n in s.descendants(target) if isinstance(n, s.Index) and s.name_of(n.target) == name)
            statement.parts[name] = next(map(_index_names, indices), set())


def _note_reads(statement: Statement, *nodes: s.Node) -> None:
    for node in s.descendants(*nodes):
        if isinstance(node, s.Name | s.Handle):
            statement.reads.add(node.name)
        elif isinstance(node, s.Index) and isinstance(node.target, s.Name):
            statement.indexed.setdefault(node.target.name, set()).update(_index_names(node))


def _index_names(index: s.Index) -> set[str]:
    names = s.names_in(*index.arguments)
    for node in s.descendants(*index.arguments):
        if _is_end(node) or (isinstance(node, s.Binary | s.Prefix) and node.operator in ("+", "-")):
            names.add(OFFSET)
        if isinstance(node, s.Binary) and node.operator == "+" and _is_end(node.left):
            names.add("end" + OFFSET)
    return names


def _is_end(node: s.Node) -> bool:
    return isinstance(node, s.Mark) and node.text == "end"


def _note_usage(statement: Statement, node: s.Node) -> None:
    """Note the calls, the comparisons, and the names that bound a range or give a size."""
    for inner in s.descendants(node):
        if isinstance(inner, s.Range):
            step = inner.step.operand if isinstance(inner.step, s.Prefix) else inner.step
            if step is None or (isinstance(step, s.Number) and step.text.isdigit()):
                statement.bounds |= _operands(inner)
        elif isinstance(inner, s.Index) and (callee := s.name_of(inner.target)):
            arguments = [_operands(argument) for argument in inner.arguments]
            statement.calls.append((callee, arguments))
            statement.bounds.update(*arguments[_FIRST_SIZE.get(callee, len(arguments)) :])
        elif isinstance(inner, s.Binary) and inner.operator in COMPARISONS:
            statement.compares.update((a, b) for a in _operands(inner.left) for b in _operands(inner.right))


def _operands(node: s.Node) -> set[str]:
    """Return the names in an expression, less what is called or indexed and what is passed to that."""
    if isinstance(node, s.Name | s.Index):
        return {node.name} if isinstance(node, s.Name) else set()
    return set().union(*map(_operands, s.children(node)))


def _shown(node: s.Node) -> Iterator[str]:
    """Yield the variables that are printed as they are, rather than computed with."""
    if isinstance(node, s.Name):
        yield node.name
    elif isinstance(node, s.Index | s.Field) and s.callee(node) not in PRINTERS | FORMATTERS:
        yield from _shown(node.target)
    elif not isinstance(node, s.Binary | s.Prefix | s.Postfix) or node.operator in TRANSPOSES:
        yield from (name for inner in s.children(node) for name in _shown(inner))


def _mentions(nodes: Iterable[s.Node]) -> frozenset[str]:
    """Return the names, with their dots too, and the strings that may name a function for feval or a script for run."""
    found = set()
    for node in s.descendants(*nodes):
        if isinstance(node, s.Text):
            found.add(node.value.replace("\\", "/").rpartition("/")[2].removesuffix(".m").removeprefix("@"))
        else:
            found.add(node.name if isinstance(node, s.Handle) else s.name_of(node))
    return frozenset(name for name in found if name.replace(".", "_").isidentifier())
