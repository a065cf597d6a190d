"""Finding what a Python statement seems to change in place, in order to propose repairs.

It goes by names alone and may miss a change. What decides which code is run is in changes.py.
"""

import ast
from collections.abc import Iterator, Mapping

from gdbridge.languages.python.parse import free_names, last_name, nodes_in

SHOWING = {"print", "display", "pprint", "plt", "pyplot"}


def root_name(node: ast.AST) -> str:
    """Return the name under a chain of subscripts, attributes and method calls: `a` of a.b[0].c()."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def changed_by(node: ast.AST, functions: Mapping[str, ast.FunctionDef]) -> set[str]:
    """Return the names whose values a statement or function may change in place, or as a global.

    No list of methods decides this. A call whose value is thrown away is there for its effect, so it may change its
    owner and its arguments. The file's own `functions` are looked into.
    """
    return set(_changed(node, functions))


def _changed(node: ast.AST, functions: Mapping[str, ast.FunctionDef]) -> Iterator[str]:
    discarded = {inner.value for inner in nodes_in(node) if isinstance(inner, ast.Expr)}
    for inner in nodes_in(node):
        if isinstance(inner, ast.Subscript | ast.Attribute) and not isinstance(inner.ctx, ast.Load):
            yield root_name(inner)
        elif isinstance(inner, ast.AugAssign):
            yield root_name(inner.target)
        elif isinstance(inner, ast.Global):
            yield from inner.names
        elif isinstance(inner, ast.Call) and root_name(inner) not in SHOWING:
            arguments = [root_name(each) for each in (*inner.args, *(keyword.value for keyword in inner.keywords))]
            if isinstance(inner.func, ast.Name) and (own := functions.get(last_name(inner))):
                changed = changed_by(own, {name: other for name, other in functions.items() if other is not own})
                yield from changed & free_names(own)
                yield from arguments * any(isinstance(n, ast.arg) and n.arg in changed for n in nodes_in(own.args))
            elif inner in discarded:
                yield from (root_name(inner), *arguments)
            else:
                yield from (root_name(keyword.value) for keyword in inner.keywords if keyword.arg == "out")
