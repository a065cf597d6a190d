"""The outline of a Python file."""

import ast
import builtins
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from gdbridge.languages.outline import OFFSET, Routine, Source, Statement
from gdbridge.languages.python.classes import methods_as_functions
from gdbridge.languages.python.text import syntax_tree
from gdbridge.names import OWN

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
LAST_VALUES = "_", "__", "___"  # in which Jupyter keeps the values that ended the last cells
_JOINERS = {"append", "vstack", "hstack", "concatenate", "column_stack", "row_stack", "r_", "c_"}
_WRAPPERS = {
    *("array", "asarray", "matrix", "float", "int", "list", "tuple", "squeeze", "ravel", "flatten", "reshape"),
    *("copy", "tolist", "item", "T", "A1", "values", "to_numpy"),
}
_FORMATTERS = {"print", "display", "pprint", "format", "str", "repr", "round"}
# The functions that take sizes, each with the arguments that are.
_SIZES = dict.fromkeys(("zeros", "ones", "empty", "full", "eye", "identity"), slice(1))
_SIZES |= dict.fromkeys(("range", "xrange", "trange"), slice(None)) | dict.fromkeys(
    ("linspace", "logspace"), slice(2, 3)
)
_COUNTING = {"range", "xrange", "trange", "count", "arange"}


@lru_cache(maxsize=256)
def module_of(source: Source) -> ast.Module:
    return syntax_tree(source)


@lru_cache(maxsize=256)
def routines(source: Source) -> list[Routine]:
    """Return the file's functions (of two with one name, the later), its methods, and any top-level code."""
    top = top_level(module_of(source).body)
    defined = {node.name for node in top if isinstance(node, ast.FunctionDef)}
    functions = {n.name: _function(source, n, defined) for n in top if isinstance(n, ast.FunctionDef)}
    methods = list(methods_as_functions(top))
    defined |= {node.name for node in (*methods, *top) if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    functions |= {node.name: _function(source, node, defined) for node in methods}
    loose = [n for n in top if not isinstance(n, DEFINITIONS) and not _is_inert(n)]
    script = Routine("", source, 1, _block(loose, defined), None, mentions(loose))
    kept = cell_values(source, top) * reads_last_values(top)
    for statement in (statement for statement in script.body if statement.node in kept):
        statement.writes |= set(LAST_VALUES) & script.mentions
    return [*functions.values(), *[script] * bool(loose)]


@lru_cache(maxsize=4096)
def nodes_in(node: ast.AST) -> tuple[ast.AST, ...]:
    """Return a node and all below it. It is remembered, since each question about a statement walks it again."""
    return tuple(ast.walk(node))


def top_level(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements of a module, with those under `if __name__ == "__main__"` among them."""
    return [inner for node in body for inner in (node.body if is_main_guard(node) else [node])]  # type: ignore[attr-defined]


def cell_values(source: Source, body: list[ast.stmt]) -> list[ast.Expr]:
    """Return the expressions that end a notebook's cells."""
    last = {bisect_right(source.cells, node.lineno): node for node in body} if source.cells else {}
    return [node for node in last.values() if isinstance(node, ast.Expr)]


def reads_last_values(body: list[ast.stmt]) -> bool:
    """Return whether any statement reads `_` or the like without setting it."""
    return any((free_names(node) - names_in(node, ast.Store)).intersection(LAST_VALUES) for node in body)


def is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__" in names_in(node.test)


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.Load) -> set[str]:
    return {n.id for n in nodes_in(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def mentions(nodes: Iterable[ast.AST]) -> frozenset[str]:
    inner = [n for node in nodes for n in nodes_in(node)]
    imported = {n.name for n in inner if isinstance(n, ast.alias)}
    return frozenset({last_name(n) for n in inner if isinstance(n, ast.Name | ast.Attribute)} | imported)


def last_name(node: ast.AST) -> str:
    """Return `sum` for sum, np.sum and np.sum(x)."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def free_names(node: ast.AST) -> set[str]:
    """Return the names that a definition or statement takes from its module."""
    inner = list(nodes_in(node))
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return names_in(node) - {n.arg for n in inner if isinstance(n, ast.arg)}
    local = names_in(node, ast.Store) | {n.arg for n in inner if isinstance(n, ast.arg)}
    local |= {n.name for n in inner[1:] if isinstance(n, ast.FunctionDef)}
    local |= {n.asname or n.name for n in inner if isinstance(n, ast.alias)}
    declared = {name for n in inner if isinstance(n, ast.Global) for name in n.names}
    defaults = node.args.defaults if isinstance(node, ast.FunctionDef) else []
    return (names_in(node) - local) | declared | {name for d in defaults for name in names_in(d)}


def _is_inert(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _function(source: Source, node: ast.FunctionDef, defined: set[str]) -> Routine:
    positional = [a.arg for a in node.args.posonlyargs + node.args.args]
    keywords = dict(zip((a.arg for a in node.args.kwonlyargs), node.args.kw_defaults, strict=True))
    optional = dict(zip(positional[::-1], node.args.defaults[::-1], strict=False))
    optional |= {name: default for name, default in keywords.items() if default}
    body = _block(node.body, defined)
    return Routine(
        name=node.name,
        source=source,
        line=node.lineno,
        body=body,
        node=node,
        mentions=mentions(node.body),
        parameters=(*positional, *keywords),
        optional=frozenset(optional),
        defaults={name: value.value for name, value in optional.items() if isinstance(value, ast.Constant)},
        positional_only=tuple(a.arg for a in node.args.posonlyargs),
        outputs=_returned_names(node),
        outer=frozenset(
            {name for name in free_names(node) if not name.startswith(OWN)}
            - defined
            - (vars(builtins).keys() - {"iter"})
        ),
    )


def _returned_names(function: ast.FunctionDef) -> tuple[str, ...]:
    nested = {
        n for d in nodes_in(function) if isinstance(d, ast.FunctionDef) and d is not function for n in nodes_in(d)
    }
    returns = [n for n in nodes_in(function) if isinstance(n, ast.Return) and n.value and n not in nested]
    returns = [n for n in returns if not (isinstance(n.value, ast.Constant) and n.value.value is None)]
    yields = any(isinstance(n, ast.Yield | ast.YieldFrom) and n not in nested for n in nodes_in(function))
    options: list[tuple[str, ...]] = [("output 1",) * yields]
    for node in sorted(returns, key=lambda n: -n.lineno):
        values = node.value.elts if isinstance(node.value, ast.Tuple | ast.List) else [node.value]
        names = [_wrapped_name(value) for value in values]
        options.append(tuple(n if n and names.count(n) == 1 else f"output {i + 1}" for i, n in enumerate(names)))
    return max(options, key=lambda names: (len(names), sum(name.isidentifier() for name in names)))


def _wrapped_name(node: ast.expr | None) -> str:
    """Return `theta` for theta, np.array(theta) and theta.ravel()."""
    if isinstance(node, ast.Name):
        return node.id
    if node is None or last_name(node) not in _WRAPPERS:
        return ""
    callee = node.func if isinstance(node, ast.Call) else node
    owner = callee.value if isinstance(callee, ast.Attribute) else None
    if owner is not None and last_name(owner) not in ("np", "numpy"):
        return _wrapped_name(owner)
    return _wrapped_name(node.args[0]) if isinstance(node, ast.Call) and node.args else ""


def _block(nodes: list[ast.stmt], defined: set[str]) -> list[Statement]:
    return [_statement(node, defined) for node in nodes if not isinstance(node, DEFINITIONS)]


def _statement(node: ast.stmt, defined: set[str]) -> Statement:
    statement = Statement(node.lineno, node, leaves=isinstance(node, ast.Break | ast.Return))
    if hasattr(node, "body"):
        blocks = [node, *getattr(node, "handlers", [])]
        inner = [n for b in blocks for part in ("body", "orelse", "finalbody") for n in getattr(b, part, [])]
        statement.body = _block(inner, defined)
        statement.kind = "for" if isinstance(node, ast.For) else "while" if isinstance(node, ast.While) else "branch"
        if isinstance(node, ast.For):
            statement.writes, statement.reads = names_in(node.target, ast.Store), names_in(node.iter)
            if not mentions([node.iter]) & _COUNTING:
                statement.indexed[""] = statement.reads  # it walks through data, not a range
        elif isinstance(node, ast.While | ast.If):
            _note_reads(statement, node.test)
    elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
        _note_assignment(statement, node, node.value)
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        _note_call(statement, node.value, defined)
    else:
        _note_reads(statement, node)
        statement.shows = _shown(node.value) if isinstance(node, ast.Expr) else set()
    for part in (
        [node] if not hasattr(node, "body") else filter(None, (getattr(node, n, None) for n in ("iter", "test")))
    ):
        _note_usage(statement, part)
    statement.computes = not statement.body and any(
        isinstance(n, ast.BinOp | ast.AugAssign) or (isinstance(n, ast.Call) and last_name(n) in defined)
        for n in nodes_in(node)
    )
    return statement


def _note_usage(statement: Statement, node: ast.AST) -> None:
    """Note the calls, the comparisons, and the names that bound a range or give a size."""
    for inner in nodes_in(node):
        if isinstance(inner, ast.Call):
            arguments = [_terms(argument) for argument in inner.args]
            statement.calls.append((last_name(inner), arguments))
            statement.bounds.update(*arguments[_SIZES.get(last_name(inner), slice(0))])
        elif isinstance(inner, ast.Slice):
            statement.bounds.update(*(_terms(end) for end in (inner.lower, inner.upper) if end))
        elif isinstance(inner, ast.Compare):
            statement.compares.update(product(_terms(inner.left), _terms(inner.comparators[0])))


def _terms(node: ast.AST) -> set[str]:
    """Return the names in an expression, less those that are passed to a function or indexed."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.List):
        return set().union(*map(_terms, ast.iter_child_nodes(node)))
    return set()


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Call) and last_name(node) in ("array", "matrix") and node.args:
        return _is_literal(node.args[0])
    if isinstance(node, ast.Tuple | ast.List):
        return all(map(_is_literal, node.elts))
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _note_assignment(statement: Statement, node: ast.Assign | ast.AugAssign | ast.AnnAssign, value: ast.expr) -> None:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    for target in targets:
        _note_target(statement, target)
    own = ast.unparse(targets[0])
    statement.is_literal = not isinstance(node, ast.AugAssign) and _is_literal(value)
    if isinstance(node, ast.AugAssign):
        statement.adds = isinstance(node.op, ast.Add | ast.Sub)
        statement.grows = statement.adds and isinstance(value, ast.List)
        statement.reads |= set() if statement.adds else statement.targets
    elif isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Sub) and ast.unparse(value.left) == own:
        statement.adds, statement.grows, value = True, isinstance(value.right, ast.List), value.right
    elif last_name(value) in _JOINERS and own in names_in(value):
        statement.grows = True
    _note_reads(statement, value)
    if statement.grows and own not in statement.indexed:
        statement.reads.discard(own)


def _note_call(statement: Statement, call: ast.Call, defined: set[str]) -> None:
    if isinstance(call.func, ast.Attribute) and call.func.attr in ("append", "extend"):
        statement.grows = True
        statement.parts = {name: set() for name in names_in(call.func.value)}
        for argument in call.args:
            _note_reads(statement, argument)
        return
    _note_reads(statement, call)
    if last_name(call) in ("print", "display", "pprint"):
        statement.shows = _shown(call)
    elif last_name(call) in defined:  # a helper called for its effect may change its arguments in place
        statement.parts = {a.id: set() for a in call.args if isinstance(a, ast.Name)}


def _shown(node: ast.AST) -> set[str]:
    """Return the variables that are printed as they are, rather than computed with."""
    if isinstance(node, ast.Name):
        return {node.id}
    has_text = any(isinstance(n, ast.Constant) and isinstance(n.value, str) for n in nodes_in(node))
    computes = isinstance(node, ast.BinOp) and not has_text
    if computes or (isinstance(node, ast.Call) and last_name(node) not in _WRAPPERS | _FORMATTERS):
        return set()
    parts = [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
    return {name for part in parts for name in _shown(part)}


def _note_target(statement: Statement, target: ast.expr) -> None:
    if isinstance(target, ast.Name):
        statement.writes.add(target.id)
    elif isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            _note_target(statement, element)
    else:
        name, index = _indexing(target)
        statement.parts.setdefault(name, set()).update(index)


def _indexing(node: ast.expr) -> tuple[str, set[str]]:
    """Return the variable under a chain of subscripts and attributes, and the names in those subscripts."""
    index: set[str] = set()
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        if isinstance(node, ast.Subscript):
            index |= names_in(node.slice)
            index |= {OFFSET for n in nodes_in(node.slice) if isinstance(n, ast.Add | ast.Sub | ast.USub)}
        node = node.value
    return last_name(node), index


def _note_reads(statement: Statement, node: ast.AST) -> None:
    statement.reads |= names_in(node) - names_in(node, ast.Store)
    for inner in nodes_in(node):
        if isinstance(inner, ast.Subscript):
            name, index = _indexing(inner)
            statement.indexed.setdefault(name, set()).update(index)
