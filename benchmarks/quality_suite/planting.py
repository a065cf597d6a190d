"""Mistakes planted in any Python function, through its syntax tree."""

import ast
import copy
from collections.abc import Iterator

_OTHER_OPERATOR = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.MatMult: ast.Mult}
_OTHER_TEST = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.NotEq}
_WRONG_VALUES = ("_ * 1.000001", "_ + 1", "-_", "None", "_ * 0", "_[:-1]", "_[1:]", "_[::-1]", "_.T", "_[-1]")


def planted(text: str, function: str) -> Iterator[tuple[str, str, str]]:
    """Yield each mistake's kind ("computed" or "returned"), the code that it puts in, and the whole new text."""
    tree = ast.parse(text)
    body = next(node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == function).body
    lines = text.encode().splitlines(keepends=True)
    for node in (node for statement in body for node in ast.walk(statement)):
        for new in _changes(node):
            start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
            end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
            code = ast.unparse(new) if isinstance(new, ast.stmt) else f"({ast.unparse(new)})"
            whole = text.encode()[:start] + code.encode() + text.encode()[end:]
            yield "returned" if isinstance(node, ast.Return) else "computed", code, whole.decode()


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    changed = copy.copy(node)
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _OTHER_OPERATOR:
        changed.op = _OTHER_OPERATOR[type(node.op)]()
        yield changed
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in _OTHER_TEST:
        changed.ops = [_OTHER_TEST[type(node.ops[0])](), *node.ops[1:]]
        yield changed
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.Return) and node.value:
        values = node.value.elts if isinstance(node.value, ast.Tuple | ast.List) else [node.value]
        for changed_values in wrong_lists([f"({ast.unparse(value)})" for value in values]):
            yield ast.parse(f"return {', '.join(changed_values)}").body[0]


def wrong_lists(values: list[str]) -> Iterator[list[str]]:
    """Yield the expressions with one changed or left out, with two swapped, or with one in place of the next."""
    for i, value in enumerate(values):
        before, after = values[:i], values[i + 1 :]
        yield from ([*before, form.replace("_", value), *after] for form in _WRONG_VALUES)
        if before or after:
            yield [*before, *after]
        if after:
            yield from ([*before, after[0], value, *after[1:]], [*before, value, value, *after[1:]])
