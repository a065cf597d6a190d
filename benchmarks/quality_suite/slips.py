"""One-line slips, planted anywhere in a function of either language or in its helpers."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.parse import statements_of
from gdbridge.languages.outline import Routine

_OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*", ".*": "./", "./": ".*", "@": "*", "<": ">", ">": "<"}
_OPERATORS |= {"<=": ">=", ">=": "<=", "==": "!=", "^": "*", ".^": ".*", "**": "*"}
_PYTHON = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"}
_PYTHON |= {ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">=", ast.Eq: "=="}
KINDS = ("operator", "constant", "variable", "dropped operand", "index or bound")


class Slip(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


def slips(routine: Routine) -> Iterator[Slip]:
    return _in_octave(routine) if routine.source.language == "octave" else _in_python(routine)


def _operation(text: str, sign: str, left: tuple[int, int], right: tuple[int, int]) -> Iterator[Slip]:
    """Yield the slips of a binary operation: another operator, and the right operand left out."""
    between = text[left[1] : right[0]]
    if sign in _OPERATORS and sign in between and not {*between} & {*"()#%\n"}:
        yield Slip("operator", left[1], right[0], between.replace(sign, _OPERATORS[sign], 1))
        if not {*sign} & {*"<>="}:
            yield Slip("dropped operand", left[1], right[1], "")


def _others(name: str, routine: Routine) -> list[str]:
    """Return the variables that might be written in place of one: those that come next to it by name."""
    names = sorted(name for name in routine.variables if name.isidentifier())
    at = names.index(name) if name in names else None
    return [] if at is None else [other for other in (names[at - 1], names[(at + 1) % len(names)]) if other != name]


def _in_octave(routine: Routine) -> Iterator[Slip]:
    text, nodes = routine.source.text, list(s.descendants(*statements_of(routine)))
    stored = {s.root(t) for n in nodes if isinstance(n, s.Assignment) for t in s.targets_of(n.target)}
    for node in nodes:
        if isinstance(node, s.Binary):
            yield from _operation(
                text, node.operator, (node.left.start, node.left.end), (node.right.start, node.right.end)
            )
        elif isinstance(node, s.Number) and node.text.replace(".", "").isdigit():
            yield Slip("constant", node.start, node.end, f"{float(node.text) + 1:g}")
        elif isinstance(node, s.Name) and node not in stored:
            yield from (Slip("variable", node.start, node.end, other) for other in _others(node.name, routine))
        places = (
            [node.last] if isinstance(node, s.Range) else s.arguments_of(node) * (s.callee(node) in routine.variables)
        )
        for place in (place for place in places if isinstance(place, s.Name | s.Binary)):
            yield from (Slip("index or bound", place.end, place.end, shift) for shift in ("-1", "+1"))


def _in_python(routine: Routine) -> Iterator[Slip]:
    source = routine.source
    lines = source.text.split("\n")

    def span(node: ast.AST) -> tuple[int, int]:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return tuple(source.line_starts[n - 1] + len(lines[n - 1].encode()[:column].decode()) for n, column in ends)

    for node in (node for statement in routine.body for node in ast.walk(statement.node)):
        if isinstance(node, ast.BinOp):
            yield from _operation(source.text, _PYTHON.get(type(node.op), ""), span(node.left), span(node.right))
        elif isinstance(node, ast.Compare):
            yield from _operation(
                source.text, _PYTHON.get(type(node.ops[0]), ""), span(node.left), span(node.comparators[0])
            )
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield Slip("constant", *span(node), repr(node.value + 1))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield from (Slip("variable", *span(node), other) for other in _others(node.id, routine))
        is_range = isinstance(node, ast.Call) and ast.unparse(node.func) == "range"
        index = getattr(node.slice, "elts", [node.slice]) if isinstance(node, ast.Subscript) else []
        for place in (
            place for place in (node.args[:2] if is_range else index) if isinstance(place, ast.Name | ast.BinOp)
        ):
            yield from (Slip("index or bound", span(place)[1], span(place)[1], shift) for shift in (" - 1", " + 1"))
