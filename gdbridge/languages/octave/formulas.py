"""Octave expressions that are given as inputs: reading literals, and preparing the rest for Octave itself."""

import math
import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import TRANSPOSES
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.matlab import matlab_edits
from gdbridge.languages.octave.spelling import quoted
from gdbridge.languages.outline import Edit, Source, applied
from gdbridge.languages.program import Program, routines
from gdbridge.model.value import Array

CONSTANTS = {"pi": math.pi, "e": math.e, "eps": 2.0**-52, "Inf": math.inf, "inf": math.inf}
CONSTANTS |= {"NaN": math.nan, "nan": math.nan}
_READERS = {"load", "csvread", "dlmread", "importdata", "fileread", "textread", "imread"}
_NEAR = 1e-6  # wider than the changes that measure rounding
# These round alike in every language, so they need no Octave.
_EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def number_of(node: s.Node) -> float | None:
    """Return the value of a real number as it is written, or of plain arithmetic on such. Else return None."""
    match s.bare(node):
        case s.Number(text=text) if text[-1] not in "ijIJ" and text[:2].lower() not in ("0x", "0b"):
            return float(text.lower().replace("d", "e").replace("_", ""))
        case s.Name(name=name):
            return CONSTANTS.get(name)
        case s.Prefix(operator="+" | "-" as sign, operand=operand) if (number := number_of(operand)) is not None:
            return -number if sign == "-" else number
        case s.Binary(operator=sign, left=left, right=right) if sign in _EXACT:
            a, b = number_of(left), number_of(right)
            return _EXACT[sign](a, b) if a is not None and b else None
    return None


def matrix_of(node: s.Node) -> Array | None:
    """Return the value of a matrix of such numbers, or None. Raises ValueError if its rows are of unlike lengths."""
    if isinstance(node, s.Postfix) and node.operator in TRANSPOSES:
        return None if (inner := matrix_of(node.operand)) is None else inner.T
    rows = node.rows if isinstance(node, s.Matrix) and node.bracket == "[" else [[node]]
    numbers = [[number_of(element) for element in row] for row in rows]
    if any(None in row for row in numbers):
        return None
    if len(set(map(len, numbers))) > 1:
        raise ValueError("its rows are not all of one length")
    return np.array(numbers, float) if numbers else np.zeros((0, 0))


def rows_of(node: s.Node) -> tuple[str, list[Sequence[s.Node]]] | None:
    """Return the class and the rows of a cell array or an array of structs, if each entry is written out.

    Raises ValueError if the rows are of unlike lengths.
    """
    if not isinstance(node, s.Matrix):
        return None
    rows: list[Sequence[s.Node]] = [row for row in node.rows if row]
    if node.bracket == "[" and not (len(s.elements(node)) > 1 and all(map(fields_of, s.elements(node)))):
        return None
    if len(set(map(len, rows))) > 1:
        raise ValueError("its rows are not all of one length")
    return "cell" if node.bracket == "{" else "struct", rows


def fields_of(node: s.Node) -> dict[str, s.Node] | None:
    """Return the fields of one struct by name, as they are written."""
    keys, values = s.arguments_of(node)[::2], s.arguments_of(node)[1::2]
    # struct('a', {1}) holds 1, and struct('a', {1, 2}) is two structs.
    each = [s.elements(v) if isinstance(v, s.Matrix) and v.bracket == "{" else [v] for v in values]
    fields = {k.value: own[0] for k, own in zip(keys, each, strict=False) if isinstance(k, s.Text) and len(own) == 1}
    return fields if s.callee(node) == "struct" and len(fields) == len(keys) else None


def self_contained(expression: str, folder: Path) -> str:
    """Return code that gives an expression to the variable `value`, with the functions of a folder that it needs.

    Those are renamed, so that they never stand in for a function of the code that is compared.
    """
    source = Source(folder / "input.m", f"value = {expression};", "octave")
    helpers = Program(routines(source)[-1], "input").helpers.values()
    files = [(helper, parse(helper.text).body) for helper in helpers]
    files = [(helper, body) for helper, body in files if body and isinstance(body[0], s.Function)]
    names = {helper.path.stem: f"given_{helper.path.stem}" for helper, _ in files}
    if twice := [stem for stem in names if sum(helper.path.stem == stem for helper, _ in files) > 1]:
        raise ValueError(f"it can reach several files named {twice[0]}.m")
    definitions = []
    for helper, body in files:
        first, *local = [node for node in body if isinstance(node, s.Function)]
        own = names | {function.name: f"given_{helper.path.stem}_{function.name}" for function in local}
        for function, name in ((first, names[helper.path.stem]), *((f, own[f.name]) for f in local)):
            definitions.append(definition(helper, function, name, own))
    return "\n".join([*definitions, applied(source.text, renames(parse(source.text).body, names))])


def definition(source: Source, function: s.Function, name: str, others: Mapping[str, str], start: str = "") -> str:
    """Return a function's code under a new name, with the `others` that it uses renamed, and `start` run first."""
    outputs, parameters = (
        ", ".join(source.text[n.start : n.end] for n in each) for each in (function.outputs, function.parameters)
    )
    header = Edit(0, function.header_end, f"function [{outputs}] = {name}({parameters}){start}")
    rest = Edit(function.end, len(source.text), "\nend" * (not function.is_closed))
    variables = s.names_in(*function.outputs, *function.parameters)
    renamed = renames(function.body, {old: new for old, new in others.items() if old not in variables})
    edits = [edit for edit in matlab_edits(source) if edit.start >= function.header_end]
    for node in s.descendants(*function.body):  # it will run in another folder
        for file in s.arguments_of(node)[:1] if s.callee(node) in _READERS else ():
            if isinstance(file, s.Text) and os.path.isfile(path := source.path.parent / file.value):
                edits.append(Edit(file.start, file.end, quoted(os.path.abspath(path))))
    return applied(source.text, [header, *edits, *renamed, rest])


def expression_in(code: str) -> s.Node:
    """Return the expression in the code that `self_contained` gives."""
    return next(node.value for node in s.descendants(parse(code).body[-1]) if isinstance(node, s.Assignment))


def renames(nodes: Sequence[s.Node], names: Mapping[str, str]) -> Iterator[Edit]:
    """Yield the edits that replace each use of these names."""
    for node in s.descendants(*nodes):
        if isinstance(node, s.Name | s.Handle) and node.name in names:
            yield Edit(node.end - len(node.name), node.end, names[node.name])


def with_factors(code: str, factor: Callable[[], float]) -> str:
    """Return a function with each use of an argument multiplied by a new factor, which shows cancellation inside it."""
    function = expression_in(code)
    if not isinstance(function, s.Anonymous):
        return code
    parameters, edits = s.names_in(*function.parameters), []
    pending = [function.body]
    while pending:
        node = pending.pop()
        if s.name_of(s.root(node)) in parameters:
            edits.append(Edit(node.start, node.end, f"({code[node.start : node.end]}*{factor()})"))
        elif not isinstance(node, s.Anonymous):
            pending += s.children(node)
    return applied(code, edits)


def multiplied(code: str, factor: float) -> str:
    """Return a function times a number. One that gives several values is left as it is."""
    if not (parts := _function_parts(code)):
        return code
    function, names, body = parts
    return applied(code, [Edit(function.start, function.end, f"@({', '.join(names)}) {factor:g} * {body}")])


def zero_away_from(code: str, points: Sequence[float]) -> str:
    """Return a function of one argument made zero except near these points. Any other function is left as it is."""
    if not (parts := _function_parts(code)) or len(parts[1]) != 1:
        return code
    function, (name,), body = parts
    near = " | ".join(f"abs({name} - {x!r}) < {_NEAR * max(1, abs(x)):.0e}".replace("- -", "+ ") for x in points)
    return applied(code, [Edit(function.start, function.end, f"@({name}) {body} .* ({near})")])


def _function_parts(code: str) -> tuple[s.Node, list[str], str] | None:
    """Return a function that gives one value, with its parameters and its body. A handle counts as taking one."""
    function = expression_in(code)
    if isinstance(function, s.Handle):
        return function, ["x"], f"{function.name}(x)"
    if not isinstance(function, s.Anonymous) or output_count(code) > 1:
        return None
    *names, body = (code[node.start : node.end] for node in (*function.parameters, function.body))
    return function, names, body if isinstance(function.body, s.Parenthesised) else f"({body})"


def output_count(code: str) -> int:
    """Return how many values a function gives: one, unless it is written as `@(x) deal(a, b)`."""
    function = expression_in(code)
    is_dealt = isinstance(function, s.Anonymous) and s.callee(function.body) == "deal"
    return max(1, len(s.arguments_of(function.body))) if isinstance(function, s.Anonymous) and is_dealt else 1
