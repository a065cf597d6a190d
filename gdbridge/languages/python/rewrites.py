"""The repairs of Python code that take more than a pattern."""

import ast
from collections.abc import Iterator, Mapping

from gdbridge.languages.edits import Text, nodes
from gdbridge.languages.outline import Edit, Source
from gdbridge.languages.python.parse import last_name, module_of

_MODULES = ("np", "numpy", "linalg", "la", "LA", "scipy")


def true_division(source: Source) -> Iterator[Edit]:
    if source.python2:
        yield Edit(0, 0, "from __future__ import division\n")


def round_away(node: ast.AST, text: Text) -> list[str]:
    if not (isinstance(node, ast.Call) and last_name(node) in ("round", "around", "rint")):
        return []
    owner = node.func.value if isinstance(node.func, ast.Attribute) else None
    arguments = [owner] * (owner is not None and last_name(owner) not in _MODULES) + node.args
    x, *digits = [text(argument) for argument in [*arguments, *(k.value for k in node.keywords)] if argument] or [""]
    if digits:
        return [f"(np.sign({x}) * np.floor(np.abs({x}) * 10 ** {digits[0]} + 0.5) / 10 ** {digits[0]})"]
    away = f"(np.sign({x}) * np.floor(np.abs({x}) + 0.5))"
    return [away if owner else f"int{away}"]


def flatten_operands(node: ast.AST, text: Text) -> list[str]:
    sign = {"Add": "+", "Sub": "-", "Mult": "*", "Div": "/"}.get(type(getattr(node, "op", None)).__name__)
    if not (sign and isinstance(node, ast.BinOp)) or ast.Constant in (type(node.left), type(node.right)):
        return []
    a, b = text(node.left), text(node.right)
    return [
        f"np.ravel({a}) {sign} np.ravel({b})",
        f"({a}) {sign} np.reshape({b}, (-1, 1))",
        f"np.reshape({a}, (-1, 1)) {sign} ({b})",
    ]


def shift_index(node: ast.AST, text: Text) -> list[str]:
    if isinstance(node, ast.Call) and last_name(node) in ("argmax", "argmin", "argsort", "flatnonzero", "index"):
        return [f"({text(node)} + 1)"]
    if isinstance(node, ast.Call) and last_name(node) in ("range", "xrange", "arange") and len(node.args) in (1, 2):
        call, low, high = text(node.func), text(node.args[0]) if node.args[1:] else "0", text(node.args[-1])
        return [f"{call}({high})", f"{call}({low}, {high} + 1)", f"{call}({low} + 1, {high} + 1)"][low == "0" :]
    if isinstance(node, ast.Subscript):
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        shifted = [[text(part), _one_less(part, text)] for part in parts]
        choices = [[pair[i == j] for j, pair in enumerate(shifted)] for i in range(len(parts))]
        texts = [f"{text(node.value)}[{', '.join(choice)}]" for choice in [*choices, [pair[1] for pair in shifted]]]
        return [option for option in dict.fromkeys(texts) if option != text(node)]
    return []


def _one_less(index: ast.expr, text: Text) -> str:
    if isinstance(index, ast.Slice):
        return _one_less(index.lower, text) + text(index)[len(text(index.lower)) :] if index.lower else text(index)
    value = index.value if isinstance(index, ast.Constant) else f"{text(index)} - 1"
    return str(max(0, value - 1)) if isinstance(value, int) else str(value)


def matrix_power(node: ast.AST, text: Text) -> list[str]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return [f"np.linalg.matrix_power({text(node.left)}, int({text(node.right)}))"]
    return []


def return_after_loop(node: ast.AST, text: Text) -> list[str]:
    if not (isinstance(node, ast.For | ast.While) and len(node.body) > 1 and isinstance(node.body[-1], ast.Return)):
        return []
    loop, _, ending = text(node).rpartition(text(node.body[-1]))
    above, _, indent = loop.rpartition("\n")
    return [f"{above}\n{indent[: node.col_offset]}{text(node.body[-1])}"] * (not ending and indent.isspace())


def least_squares(source: Source) -> Iterator[Edit]:
    """Yield lstsq in place of what is inv(X'X) X'y in exact arithmetic, a repair that can mend nothing but rounding."""
    assignments = [node for node in ast.walk(module_of(source)) if isinstance(node, ast.Assign)]
    targets = [ast.unparse(node.targets[0]) for node in assignments]
    known = {name: node.value for name, node in zip(targets, assignments, strict=True) if targets.count(name) == 1}

    def rewrite(node: ast.AST, text: Text) -> list[str]:
        match _factors(node, known) if isinstance(node, ast.Call | ast.BinOp) else []:
            case [inverse, turned, y] if inverse == f"inv({turned} {turned[:-1]})" and turned.endswith("'"):
                return [f"np.linalg.lstsq({turned[:-1]}, {y}, rcond=1e-300)[0]"]
        return []

    return nodes(rewrite)(source)


def _factors(node: ast.AST, known: Mapping[str, ast.expr]) -> list[str]:
    """Return a product of matrices, however it is spelt, as a list such as ["inv(X' X)", "X'", "y"]."""
    operands: list[ast.expr] = []
    if isinstance(node, ast.Name) and node.id in known:
        inner = _factors(known[node.id], {name: value for name, value in known.items() if name != node.id})
        return inner if any("'" in factor for factor in inner) and node.id not in inner else [node.id]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        operands = [node.left, node.right]
    elif isinstance(node, ast.Call):
        is_method = isinstance(node.func, ast.Attribute) and last_name(node.func.value) not in _MODULES
        operands = [node.func.value] * is_method + node.args if isinstance(node.func, ast.Attribute) else node.args
    elif isinstance(node, ast.Attribute):
        operands = [node.value]
    action = "dot" if isinstance(node, ast.BinOp) else last_name(node)
    match action, [_factors(operand, known) for operand in operands]:
        case "dot" | "matmul", [left, right]:
            return left + right
        case "T" | "transpose", [[only]]:
            return [f"{only}'"]
        case "inv" | "pinv" | "I", [inner]:
            return [f"inv({' '.join(inner)})"]
        case "solve", [inner, right]:
            return [f"inv({' '.join(inner)})", *right]
    return [ast.unparse(node)]
