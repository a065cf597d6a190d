"""The repairs of Python code that take more than a pattern."""

import ast
from collections.abc import Iterator, Mapping

from gdbridge.languages.outline import Edit, Source
from gdbridge.languages.python.parse import last_name, module_of, nodes_in
from gdbridge.languages.python.terms import span, text_of

_MODULES = ("np", "numpy", "linalg", "la", "LA", "scipy")
_BUILDERS = ("c_", "r_", "mgrid", "ogrid")  # their square brackets hold values


def true_division(source: Source) -> Iterator[Edit]:
    if source.python2:
        yield Edit(0, 0, "from __future__ import division\n")


def shift_index(source: Source) -> Iterator[Edit]:
    """Yield each subscript with one of its indices made one less, and then with all of them."""
    for node in nodes_in(module_of(source)):
        if isinstance(node, ast.Subscript) and last_name(node.value) not in _BUILDERS:
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            shifted = [(text_of(source, part), _one_less(source, part)) for part in parts]
            choices = [[pair[i == j] for j, pair in enumerate(shifted)] for i in range(len(parts))]
            for choice in [*choices, [pair[1] for pair in shifted]]:
                if choice != [pair[0] for pair in shifted]:
                    yield Edit(*span(source, node.slice), ", ".join(choice))


def _one_less(source: Source, index: ast.expr) -> str:
    """Return an index made one less, or as it stands if it is no position."""
    text = text_of(source, index)
    if isinstance(index, ast.Slice) and index.lower:
        before, lower, after = text.partition(text_of(source, index.lower))
        return before + _one_less(source, index.lower) + after if lower else text
    if isinstance(index, ast.Constant):
        return str(max(0, index.value - 1)) if type(index.value) is int else text
    is_position = isinstance(index, ast.Name | ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Call | ast.Attribute)
    is_mask = any(isinstance(inner, ast.Compare | ast.Invert) for inner in nodes_in(index))
    return f"{text} - 1" if is_position and not is_mask and last_name(index) != "newaxis" else text


def return_after_loop(source: Source) -> Iterator[Edit]:
    """Yield each `return` that ends a loop's body, indented as the loop is."""
    for node in nodes_in(module_of(source)):
        if isinstance(node, ast.For | ast.While) and len(node.body) > 1 and isinstance(node.body[-1], ast.Return):
            start, end = source.line_starts[node.body[-1].lineno - 1], span(source, node.body[-1])[0]
            if source.text[start:end].isspace() and not node.orelse:
                loop = span(source, node)[0]
                yield Edit(loop, end, source.text[loop : start + node.col_offset])


def least_squares(source: Source) -> Iterator[Edit]:
    """Yield lstsq in place of what is inv(X'X) X'y in exact arithmetic, a repair that can mend nothing but rounding."""
    assignments = [node for node in ast.walk(module_of(source)) if isinstance(node, ast.Assign)]
    targets = [ast.unparse(node.targets[0]) for node in assignments]
    known = {name: node.value for name, node in zip(targets, assignments, strict=True) if targets.count(name) == 1}

    for node in ast.walk(module_of(source)):
        match _factors(node, known) if isinstance(node, ast.Call | ast.BinOp) else []:
            case [inverse, turned, y] if inverse == f"inv({turned} {turned[:-1]})" and turned.endswith("'"):
                yield Edit(*span(source, node), f"np.linalg.lstsq({turned[:-1]}, {y}, rcond=1e-300)[0]")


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
