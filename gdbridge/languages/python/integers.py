"""Finding the integer arrays of Python code whose arithmetic may wrap round."""

import ast
import re
from collections.abc import Iterator

import numpy as np

from gdbridge.languages.outline import Edit, Source
from gdbridge.languages.python.effects import root_name
from gdbridge.languages.python.parse import last_name, module_of, names_in, nodes_in
from gdbridge.languages.python.terms import span, text_of

_TYPE = re.compile(r"u?int(8|16|32|64)?_?")
_MAKERS = {"array", "asarray", "matrix", "arange", "full"}  # they make integers from integers
_KEEPING = {
    *_MAKERS,
    "range",
    "abs",
    "sum",
    "prod",
    "cumsum",
    "cumprod",
    "dot",
    "max",
    "min",
    "copy",
    "reshape",
    "list",
}
_STORING = {"put", "putmask", "place", "insert", "fill", "fill_diagonal", "full_like", "pad", "copyto", "piecewise"}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}


def widened(source: Source) -> Iterator[Edit]:
    """Yield each integer array turned into floats once it is made, which keeps any rounding that making it did.

    An array in which fractions may be stored is left out, since the same edit would mend that other mistake.
    """
    code = _Integers(module_of(source))
    for call in code.arrays:
        if not code.may_meet_fractions(code.reached_by(call)):
            yield Edit(*span(source, call), f"{text_of(source, call)}.astype(float)")


def saturated(source: Source) -> Iterator[Edit]:
    """Yield each sum, difference and product of a small integer type, made to stop at the type's limits."""
    code = _Integers(module_of(source))
    for call in code.arrays:
        if not re.search("8|16|32", name := _stated_type(call)):
            continue
        limits, reached = np.iinfo(name.rstrip("_")), code.reached_by(call)
        for node in code.nodes:
            if not isinstance(node, ast.BinOp | ast.AugAssign) or type(node.op) not in _SIGNS:
                continue
            left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
            operands = [each.value if isinstance(each, ast.Subscript) else each for each in (left, right)]
            is_reached = any(each is call or last_name(each) in reached for each in operands)
            if is_reached and code.is_whole(left) and code.is_whole(right):
                a, b = text_of(source, left), text_of(source, right)
                exact = f"np.float64({a}) {_SIGNS[type(node.op)]} np.float64({b})"
                text = f"np.clip({exact}, {limits.min}, {limits.max}).astype(np.{limits.dtype})"
                yield Edit(*span(source, node), text if isinstance(node, ast.BinOp) else f"{a} = {text}")


def _stated_type(call: ast.Call) -> str:
    """Return the integer type that a call asks for, or else an empty name."""
    given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "dtype")]
    names = [
        str(node.value) if isinstance(node, ast.Constant) else getattr(node, "attr", getattr(node, "id", ""))
        for node in given
    ]
    names += [last_name(call)] * (last_name(call) != "int")
    return next((name for name in names if _TYPE.fullmatch(name)), "")


class _Integers:
    """What a file's syntax shows of its whole numbers. Variables of one name are taken to be one."""

    def __init__(self, module: ast.Module) -> None:
        self.nodes = nodes_in(module)
        functions = {node.name: node for node in self.nodes if isinstance(node, ast.FunctionDef)}
        self.flows: list[tuple[set[str], ast.expr]] = []  # variables, with a value that they are given
        for node in self.nodes:
            if isinstance(node, ast.Assign):
                self.flows.append((names_in(node, ast.Store), node.value))
            elif isinstance(node, ast.For | ast.comprehension):
                self.flows.append((names_in(node.target, ast.Store), node.iter))
            elif isinstance(node, ast.Call) and last_name(node) in functions:
                parameters = functions[last_name(node)].args.args
                self.flows += [({p.arg}, value) for p, value in zip(parameters, node.args, strict=False)]
        self.whole = {name for names, _ in self.flows for name in names}
        while broken := {
            name for names, value in self.flows if not self.is_whole(value) for name in names & self.whole
        }:
            self.whole -= broken
        calls = [node for node in self.nodes if isinstance(node, ast.Call) and last_name(node) != "isinstance"]
        self.arrays = [c for c in calls if _stated_type(c) or (last_name(c) in _MAKERS and self.is_whole(c))]

    def is_whole(self, node: ast.AST) -> bool:
        """Return whether an expression is sure to give integers."""
        match node:
            case ast.Constant(value):
                return isinstance(value, int)
            case ast.Name(name):
                return name in self.whole
            case ast.BinOp(left, operator, right):
                return not isinstance(operator, ast.Div) and self.is_whole(left) and self.is_whole(right)
            case ast.UnaryOp(_, inner) | ast.Subscript(inner) | ast.ListComp(inner):
                return self.is_whole(inner)
            case ast.Attribute(inner, name):
                return name in ("shape", "size") or self.is_whole(inner)
            case ast.List(elements) | ast.Tuple(elements):
                return all(map(self.is_whole, elements))
            case ast.Call() if _stated_type(node) or last_name(node) in ("len", "int", "range"):
                return True
            case ast.Call(function, arguments, keywords) if last_name(node) in _KEEPING:
                owner = getattr(function, "value", None)
                given = [*arguments, *([owner] if owner and last_name(owner) not in ("np", "numpy") else [])]
                return all(keyword.arg != "dtype" for keyword in keywords) and all(map(self.is_whole, given))
        return False

    def reached_by(self, call: ast.Call) -> set[str]:
        """Return the variables whose values are worked out from the array that a call makes."""
        reached = {name for names, value in self.flows if call in nodes_in(value) for name in names}
        while more := {name for names, value in self.flows if names_in(value) & reached for name in names} - reached:
            reached |= more
        return reached

    def may_meet_fractions(self, names: set[str]) -> bool:
        """Return whether one of these variables may be given fractions in place, or any power is negative."""
        for node in self.nodes:
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and isinstance(node.right, ast.UnaryOp):
                return True
            if isinstance(node, ast.Call) and last_name(node) in _STORING:
                stored, is_whole = [node, *node.args[:1]], all(map(self.is_whole, node.args)) and not node.keywords
            elif isinstance(node, ast.AugAssign):
                stored, is_whole = [node.target], self.is_whole(node.value) and not isinstance(node.op, ast.Div)
            elif isinstance(node, ast.Assign):
                stored = [n for target in node.targets for n in nodes_in(target) if isinstance(n, ast.Subscript)]
                is_whole = self.is_whole(node.value)
            else:
                continue
            if not is_whole and any(root_name(target) in names for target in stored):
                return True
        return False
