"""Reading Python code as terms."""

import ast
from collections.abc import Iterator

from gdbridge.languages.outline import Source
from gdbridge.languages.python.parse import last_name, module_of, names_in, nodes_in
from gdbridge.languages.terms import Role, Term

_KINDS = {ast.Name: "name", ast.Call: "call", ast.Assign: "assignment", ast.Compare: "condition"}
_LOOSE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda)


def span(source: Source, node: ast.AST) -> tuple[int, int]:
    """Return the offsets of a node in the text. Python counts its columns in bytes."""

    def offset(line: int, column: int) -> int:
        start = source.line_starts[line - 1]
        return start + len(source.text[start : start + column].encode()[:column].decode(errors="ignore"))

    at = vars(node)
    return offset(at["lineno"], at["col_offset"]), offset(at["end_lineno"], at["end_col_offset"])


def text_of(source: Source, node: ast.AST) -> str:
    return source.text[slice(*span(source, node))]


def terms(source: Source) -> list[Term]:
    """Return a term for each statement at the top of a file. `np.fft.fft` is the name `fft`, however it is imported."""
    module = module_of(source)
    nodes = nodes_in(module)
    imported = {(n.asname or n.name).split(".")[0]: n.name for n in nodes if isinstance(n, ast.alias)}
    variables = names_in(module, ast.Store) | {n.arg for n in nodes if isinstance(n, ast.arg)}
    modules = {"np", *imported} - variables

    def term(node: ast.AST, parent: ast.AST) -> Term:
        if isinstance(node, ast.Expr):
            return term(node.value, node)
        start, end = span(source, node)
        text = source.text[start:end]
        if isinstance(parent, (*_LOOSE, ast.Attribute)) or (isinstance(parent, ast.Subscript) and node is parent.value):
            text = _with_parentheses(source.text, (start, end), span(source, parent))
        kind, label = _kind_and_label(node)
        parts = [child for child in _children(node) if not isinstance(child, ast.keyword) or not child.arg]
        if isinstance(node, ast.Name):
            label = imported.get(label, label) if label in modules else label
        elif isinstance(node, ast.Attribute) and _first_name(node) in modules:
            kind, parts = "name", []
        keywords = {k.arg: term(k.value, k) for k in getattr(node, "keywords", ()) if k.arg}
        is_loose = isinstance(node, _LOOSE) and len(text) == end - start
        inner = tuple(term(child, node) for child in parts)
        return Term(kind, label, start, end, text, inner, keywords, _role(node, parent), is_loose)

    return [term(node, module) for node in module.body]


def _kind_and_label(node: ast.AST) -> tuple[str, str]:
    kind = _KINDS.get(type(node), type(node).__name__)
    if isinstance(node, ast.Constant):
        kinds = {str: "text", int: "number", float: "number", complex: "number"}
        return kinds.get(type(node.value), kind), str(node.value)
    if isinstance(node, ast.arg):
        return kind, node.arg
    if isinstance(node, ast.Slice):
        return kind, ":".join("x" * bool(part) for part in (node.lower, node.upper, node.step))
    if isinstance(node, ast.Name | ast.Attribute):
        return kind, last_name(node)
    operators = [
        child for child in ast.iter_child_nodes(node) if isinstance(child, ast.operator | ast.unaryop | ast.cmpop)
    ]
    return kind, " ".join(type(operator).__name__ for operator in operators)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nearest nodes inside one that have a place in the text."""
    for child in ast.iter_child_nodes(node):
        yield from [child] if hasattr(child, "lineno") else _children(child)


def _first_name(node: ast.AST) -> str:
    return _first_name(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _with_parentheses(text: str, own: tuple[int, int], parents: tuple[int, int]) -> str:
    """Return an operand's text, with the parentheses around it."""
    before, after = text[parents[0] : own[0]].rstrip(), text[own[1] : parents[1]].lstrip()
    if before.endswith("(") and after.startswith(")"):
        return _with_parentheses(text, (parents[0] + len(before) - 1, parents[1] - len(after) + 1), parents)
    return text[slice(*own)]


def _role(node: ast.AST, parent: ast.AST) -> Role:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return "target"
    if isinstance(parent, ast.Subscript) and node is parent.slice:
        return "index"
    loops = getattr(parent, "generators", [parent])
    return "loop" if any(node is getattr(loop, "iter", None) for loop in loops) else "value"
