"""Choosing the top-level statements that a function needs, so that code which loads, plots or asks is not run."""

import ast
from collections.abc import Mapping

from gdbridge.languages.program import Program
from gdbridge.languages.python.effects import changed_by, root_name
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


def needed(body: list[ast.stmt], wanted: set[str], supplied: frozenset[str]) -> list[ast.stmt]:
    """Return the statements that the `wanted` names depend on. The `supplied` names are set from outside.

    A statement that merely may change what they use is run too, with all that it needs, but is allowed to fail.
    """
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    binds = {node: _binds(node) - supplied for node in body if _counts(node, functions)}
    plain = {node: names for node, names in binds.items() if not _is_demonstration(node)}
    always: set[ast.stmt] = {
        n for n in binds if isinstance(n, ast.ImportFrom) and ("*" in binds[n] or n.module == "__future__")
    }
    sure, used = _with_dependencies(always, wanted, plain)
    modules = {name for node in binds if isinstance(node, ast.Import | ast.ImportFrom) for name in binds[node]}
    helpers = {name: node for name, node in functions.items() if name not in wanted}
    views = {n: root_name(n.value) for n in binds if isinstance(n, ast.Assign) and not isinstance(n.value, ast.Call)}

    def affected(node: ast.stmt) -> set[str]:
        changed = set() if isinstance(node, DEFINITIONS) else changed_by(node, helpers) - functions.keys()
        changed |= {viewed for view, viewed in views.items() if binds[view] & changed}
        # A call such as np.save(path, fit(X)) leaves its module alone, unlike np.seterr(all="raise").
        return binds[node] | (changed if free_names(node) <= modules else changed - modules) - supplied

    likely, _ = _with_dependencies(sure, used, {node: affected(node) for node in binds})
    return [node if node in sure else _allowed_to_fail(node) for node in body if node in likely]


def _with_dependencies(
    kept: set[ast.stmt], wanted: set[str], sets: Mapping[ast.stmt, set[str]]
) -> tuple[set[ast.stmt], set[str]]:
    """Return the statements and the names that are needed, given the names that each statement sets."""
    while more := [node for node in sets if node not in kept and sets[node] & wanted]:
        kept, wanted = kept.union(more), wanted.union(*map(free_names, more), *map(_binds, more))
    return kept, wanted


def _is_demonstration(node: ast.stmt) -> bool:
    """Return whether a block shows or asks something, so that its own failure says nothing of any function."""
    is_block = hasattr(node, "body") and not isinstance(node, DEFINITIONS)
    return is_block and not mentions([node]).isdisjoint(("input", "raw_input", "plt", "pyplot", "print"))


def _allowed_to_fail(node: ast.stmt) -> ast.stmt:
    handler = ast.ExceptHandler(None, None, [ast.Pass()])
    return ast.fix_missing_locations(ast.copy_location(ast.Try([node], [handler], [], []), node))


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
    parts = (n for n in inner if isinstance(n, ast.Subscript | ast.Attribute) and isinstance(n.ctx, ast.Store))
    local = (n.target for n in inner if isinstance(n, ast.comprehension))
    stored = names_in(node, ast.Store) - {name for target in local for name in names_in(target, ast.Store)}
    return imported | stored | set(map(root_name, parts)) | {n.name for n in inner if isinstance(n, ast.FunctionDef)}
