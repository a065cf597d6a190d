"""Choosing the top-level statements that a function needs, so that code which loads, plots or asks is not run."""

import ast
from collections.abc import Mapping

from gdbridge.languages.program import Program
from gdbridge.languages.python.changes import ANYTHING, OTHER_FILES, Changes
from gdbridge.languages.python.effects import SHOWING, root_name
from gdbridge.languages.python.namespaces import run_with
from gdbridge.languages.python.parse import (
    DEFINITIONS,
    free_names,
    is_main_guard,
    last_name,
    mentions,
    module_of,
    names_in,
    nodes_in,
    top_level,
)
from gdbridge.languages.python.sharing import BUILT_IN


def needed(
    program: Program, files: Mapping[str, ast.Module], main: str, supplied: frozenset[str]
) -> dict[str, list[ast.stmt]]:
    """Return the statements to keep of each helper module, and of the `main` file if the program is a function.

    The `supplied` names are set from outside.
    """
    name, _, method = program.entry.name.partition(".")
    top = top_level(files[main].body)
    entry = [node for node in top if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name]
    changes = Changes(files, [member for node in entry for member in (node.body if method else [node])])
    bodies = {module: [node for node in tree.body if not is_main_guard(node)] for module, tree in files.items()}
    bodies[main] = top * (not program.is_script)
    changed = {module: changes.in_file(files[module], body) for module, body in bodies.items()}
    # Importing a file changes other files if its own top-level code does, or if one that it imports does.
    for _ in files:
        meddling = {m.split(".")[-1] for m in files if any(OTHER_FILES in names for names in changed[m].values())}
        for node, names in (pair for found in changed.values() for pair in found.items()):
            names.update([OTHER_FILES] * (not meddling.isdisjoint(_modules_in(node))))
    lent, kept = _borrowed(program) - supplied, {}
    for module, found in changed.items():
        file = changes.names.scopes[files[module]]
        imported = {key.removeprefix(file.prefix) for key in changes.names.imported if key.startswith(file.prefix)}
        if module == main:
            kept[module] = _chosen(found, {name}, supplied, imported)
        else:
            kept[module] = _chosen(found, lent | {OTHER_FILES}, frozenset(), imported)
    return kept


def _modules_in(node: ast.stmt) -> set[str]:
    """Return each word in the names that a statement imports."""
    imports = [n for n in run_with(node) if isinstance(n, ast.Import | ast.ImportFrom)]
    names = [f"{getattr(n, 'module', '')}.{alias.name}" for n in imports for alias in n.names]
    return {word for name in names for word in name.split(".")}


def _chosen(
    changed: Mapping[ast.stmt, set[str]], wanted: set[str], supplied: frozenset[str], imported: set[str]
) -> list[ast.stmt]:
    """Return the statements that the `wanted` names depend on. The `imported` ones come from the other files.

    A statement that merely may change what they use is run too, with all that it needs, but is allowed to fail.
    """
    functions = {node.name: node for node in changed if isinstance(node, ast.FunctionDef)}
    binds = {node: _binds(node) - supplied for node in changed if _counts(node, functions)}
    plain = {node: names for node, names in binds.items() if not _is_demonstration(node)}
    always: set[ast.stmt] = {
        n for n in binds if isinstance(n, ast.ImportFrom) and ("*" in binds[n] or n.module == "__future__")
    }
    sure, used = _with_dependencies(always, wanted, plain)
    libraries = {n for node in binds if isinstance(node, ast.Import | ast.ImportFrom) for n in binds[node]} - imported

    def affected(node: ast.stmt) -> set[str]:
        # A call such as np.save(path, fit(X)) leaves its library alone, unlike np.seterr(all="raise").
        is_setting = not isinstance(node, DEFINITIONS) and free_names(node) - BUILT_IN <= libraries
        settings = {root_name(n.value) for n in run_with(node) if isinstance(n, ast.Expr) and is_setting}
        return (binds[node] | changed[node] | settings - SHOWING) - supplied

    used |= {ANYTHING} if imported.isdisjoint({*used, "*"}) else {ANYTHING, OTHER_FILES}
    likely, _ = _with_dependencies(sure, used, {node: affected(node) for node in binds})
    return [node if node in sure else _allowed_to_fail(node) for node in changed if node in likely]


def _with_dependencies(
    kept: set[ast.stmt], wanted: set[str], sets: Mapping[ast.stmt, set[str]]
) -> tuple[set[ast.stmt], set[str]]:
    """Return the statements and the names that are needed, given the names that each statement sets."""
    while more := [node for node in sets if node not in kept and sets[node] & wanted]:
        kept, wanted = kept.union(more), wanted.union(*map(free_names, more), *map(_binds, more))
    return kept, wanted


def _is_demonstration(node: ast.stmt) -> bool:
    """Return whether a statement shows or asks something, so that its own failure says nothing of any function."""
    if isinstance(node, ast.Assign) and last_name(node.value) == "last_values":  # it ends a notebook's cell
        return True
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


def _borrowed(program: Program) -> set[str]:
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
