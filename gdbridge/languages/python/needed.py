"""Choosing the top-level statements that a function needs, so that code which loads, plots or asks is not run."""

import ast
from collections.abc import Iterator, Mapping

from gdbridge.languages.program import Program
from gdbridge.languages.python.parse import (
    DEFINITIONS,
    free_names,
    last_name,
    mentions,
    module_of,
    names_in,
    nodes_in,
    top_level,
)

_OUTSIDE = {"input", "raw_input", "plt", "pyplot", "print"}
_CHANGE_OWNER = {
    "append",
    "extend",
    "insert",
    "remove",
    "pop",
    "clear",
    "reverse",
    "sort",
    "update",
    "add",
    "fill",
    "resize",
}
_CHANGE_ARGUMENT = {"fill_diagonal", "put", "putmask", "place", "copyto", "shuffle"}


def needed(body: list[ast.stmt], wanted: set[str], supplied: frozenset[str]) -> list[ast.stmt]:
    """Return the statements that the `wanted` names depend on. The `supplied` names are set from outside."""
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    setters = {name: node for name, node in functions.items() if name not in wanted}
    binds = {
        node: (_binds(node) | set(_changes(node, setters))) - supplied for node in body if _counts(node, functions)
    }
    kept: set[ast.stmt] = {
        n for n in binds if isinstance(n, ast.ImportFrom) and ("*" in binds[n] or n.module == "__future__")
    }
    while more := [node for node in binds if node not in kept and binds[node] & wanted]:
        kept.update(more)
        wanted = wanted.union(*map(free_names, more))
    return [node for node in body if node in kept]


def _counts(node: ast.stmt, functions: Mapping[str, ast.FunctionDef]) -> bool:
    """Return whether a statement may be run. Of those that give a function's name a value, only some may.

    The last `def` does, and what makes another function of it later, as a lambda or np.vectorize does. A notebook
    that reuses the name for a result, as in `cost = cost(X, y)`, does not.
    """
    if isinstance(node, ast.FunctionDef):
        return functions[node.name] is node
    rebound = _binds(node) & functions.keys()
    if isinstance(node, DEFINITIONS) or not rebound:
        return True
    if any(node.lineno < functions[name].lineno for name in rebound):
        return False
    if not isinstance(node, ast.Assign):
        return any(isinstance(inner, ast.FunctionDef) and inner.name in rebound for inner in nodes_in(node))
    value = node.value
    if isinstance(value, ast.Call) and len(value.args) == 1:  # a wrapper, as np.vectorize or functools.partial is
        value = value.args[0]
    return isinstance(value, ast.Lambda) or (isinstance(value, ast.Name) and value.id in functions)


def _changes(node: ast.stmt, functions: Mapping[str, ast.FunctionDef]) -> Iterator[str]:
    """Yield the names that a statement changes through a call: in place, or as a global of one of these functions."""
    if isinstance(node, DEFINITIONS) or mentions([node]) & _OUTSIDE:
        return
    for call in (n.value for n in nodes_in(node) if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)):
        name = last_name(call)
        if isinstance(call.func, ast.Name) and name in functions:
            yield from (given for n in nodes_in(functions[name]) if isinstance(n, ast.Global) for given in n.names)
        elif name in _CHANGE_ARGUMENT and call.args:
            yield last_name(call.args[0])
        elif isinstance(call.func, ast.Attribute) and (
            name in _CHANGE_OWNER or any(k.arg == "inplace" for k in call.keywords)
        ):
            yield from {last_name(call.func.value)} - {"np", "numpy", "path"}


def borrowed(program: Program) -> set[str]:
    """Return the names that any of the program's files may take from a helper module."""
    sources = [program.source, *program.helpers.values()]
    nodes = [node for source in sources for node in nodes_in(module_of(source))]
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    modules = {(alias.asname or alias.name).split(".")[-1] for alias in aliases}
    dotted = {node.attr for node in nodes if isinstance(node, ast.Attribute) and last_name(node.value) in modules}
    top = [node for source in sources for node in top_level(module_of(source).body)]
    used = {name for routine in program.routines for name in (routine.outer if routine.name else routine.mentions)}
    starred = used | {name for node in top if _binds(node) & used for name in free_names(node)}
    return {alias.name for alias in aliases} | dotted | (starred if "*" in modules else set())


def _binds(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    inner = list(nodes_in(node))
    imported = {(n.asname or n.name).split(".")[0] for n in inner if isinstance(n, ast.alias)}
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        changed = [n.value for t in targets for n in nodes_in(t) if isinstance(n, ast.Subscript | ast.Attribute)]
        return {name for t in targets for name in names_in(t, ast.Store)} | {
            n.id for n in changed if isinstance(n, ast.Name)
        }
    if mentions([node]) & _OUTSIDE:
        return imported
    return imported | names_in(node, ast.Store) | {n.name for n in inner if isinstance(n, ast.FunctionDef)}
