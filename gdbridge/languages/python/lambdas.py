"""Reading a function that is given in Python's spelling as one in Octave's."""

import ast

from gdbridge.errors import GdbridgeError
from gdbridge.languages.python.text import compiling

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: ".*", ast.Div: "./", ast.Pow: ".^", ast.MatMult: "*"}
_NAMES = {"arctan": "atan", "arcsin": "asin", "arccos": "acos", "arctan2": "atan2", "fabs": "abs"}


def from_lambda(text: str) -> str:
    """Return the anonymous function that computes what a lambda does."""

    def octave(node: ast.expr) -> str:
        match node:
            case ast.Constant(value=int() | float() as number):
                return repr(number)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return _NAMES.get(name, name)
            case ast.UnaryOp(op=ast.USub()):
                return f"(-{octave(node.operand)})"
            case ast.BinOp() if type(node.op) in _SIGNS:
                return f"({octave(node.left)} {_SIGNS[type(node.op)]} {octave(node.right)})"
            case ast.Subscript(slice=ast.Constant(value=int() as index)):
                return f"{octave(node.value)}({index + 1})"
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                return f"[{'; '.join(map(octave, elements))}]"
            case ast.Call(keywords=[]):
                name, arguments = octave(node.func), ", ".join(map(octave, node.args))
                return arguments if name == "array" else f"{name}({arguments})"
        raise SyntaxError(f"{ast.unparse(node)} has no Octave form")

    try:
        with compiling():
            function = ast.parse(text, mode="eval").body
        if not isinstance(function, ast.Lambda):
            raise SyntaxError("it is not one lambda")
        return f"@({', '.join(a.arg for a in function.args.args)}) {octave(function.body)}"
    except SyntaxError as error:
        raise GdbridgeError(f"the formula {text!r} cannot be read: {error.msg}.") from None
