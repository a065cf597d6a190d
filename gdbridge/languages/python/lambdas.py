"""Reading a simple Python function as one in Octave's spelling."""

import ast
from collections.abc import Collection, Mapping

from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import Source
from gdbridge.languages.python.parse import last_name, mentions, module_of, nodes_in
from gdbridge.languages.python.text import compiling

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: ".*", ast.Div: "./", ast.Pow: ".^", ast.MatMult: "*"}
_NAMES = {"arctan": "atan", "arcsin": "asin", "arccos": "acos", "arctan2": "atan2", "fabs": "abs", "absolute": "abs"}


def octave_name(name: str) -> str:
    """Return Octave's name for a function of `math` or NumPy."""
    return _NAMES.get(name, name)


def from_lambda(text: str) -> str:
    """Return the anonymous function that computes what a lambda does."""
    try:
        with compiling():
            function = ast.parse(text, mode="eval").body
        if not isinstance(function, ast.Lambda):
            raise SyntaxError("it is not one lambda")
        return _anonymous(function, ())
    except SyntaxError as error:
        raise GdbridgeError(f"the formula {text!r} cannot be read: {error.msg}.") from None


def from_definition(source: Source, line: int, names: Collection[str], fixed: Collection[str]) -> str:
    """Return the anonymous function for the lambda or `def` that starts at a line and uses these names.

    The parameters in `fixed` keep their defaults. Raises ValueError unless it is one formula.
    """
    found = [
        node
        for node in nodes_in(module_of(source))
        if isinstance(node, ast.Lambda | ast.FunctionDef)
        and line in (node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ())))
    ]
    try:
        return _anonymous(next(node for node in found if mentions([node]) >= set(names)), fixed)
    except (SyntaxError, StopIteration):
        raise ValueError(f"the function at {source.place(line)} is no formula that Octave could be given") from None


def _anonymous(function: ast.Lambda | ast.FunctionDef, fixed: Collection[str]) -> str:
    """Return a function whose body is an expression, or assignments and a `return`. Else raise SyntaxError."""
    known: dict[str, str] = {}
    *steps, last = [ast.Return(function.body)] if isinstance(function, ast.Lambda) else function.body
    for step in steps:
        match step:
            case ast.Assign(targets=[ast.Name(id=name)]):
                known[name] = _octave(step.value, known)
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                known |= {last_name(n): _octave(v, known) for n, v in zip(names, values, strict=False)}
            case ast.Assign(targets=[ast.Tuple(elts=names)]):
                known |= {last_name(n): f"{_octave(step.value, known)}({i})" for i, n in enumerate(names, 1)}
            case _ if not (isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)):
                raise SyntaxError("it is not one formula")
    if not (isinstance(last, ast.Return) and last.value):
        raise SyntaxError("it returns nothing")
    return f"@({', '.join(a.arg for a in function.args.args if a.arg not in fixed)}) {_octave(last.value, known)}"


def _octave(node: ast.expr, known: Mapping[str, str]) -> str:
    def octave(inner: ast.expr) -> str:
        return _octave(inner, known)

    match node:
        case ast.Constant(value=int() | float() as number):
            return repr(float(number) if isinstance(number, bool) else number)
        case ast.Name(id=name) if name in known:
            return known[name]
        case ast.Attribute(attr="shape"):
            return f"size({octave(node.value)})"
        case ast.Attribute(attr="T"):
            return f"transpose({octave(node.value)})"
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return octave_name(name)
        case ast.UnaryOp(op=ast.USub()):
            return f"(-{octave(node.operand)})"
        case ast.BinOp() if type(node.op) in _SIGNS:
            return f"({octave(node.left)} {_SIGNS[type(node.op)]} {octave(node.right)})"
        case ast.Subscript(slice=ast.Constant(value=int() as index)):
            return f"{octave(node.value)}({index + 1})"
        case ast.List(elts=rows) if rows and all(isinstance(row, ast.List) for row in rows):
            return f"[{'; '.join(f'transpose({octave(row)})' for row in rows)}]"
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            return f"[{'; '.join(map(octave, elements))}]"
        case ast.Call(keywords=[]):
            name, arguments = octave(node.func), ", ".join(map(octave, node.args))
            return arguments if name == "array" else f"{name}({arguments})"
    raise SyntaxError(f"{ast.unparse(node)} has no Octave form")
