"""Finding where Python code prints, formats and plots, and routing those calls through the worker's log."""

import ast
import contextlib
from string import Formatter

from gdbridge.languages.outline import Action, Argument, PrintCall, Source
from gdbridge.languages.python.parse import is_main_guard, last_name

# The functions that print, and the objects whose `write` does, each with the method of the log that stands for it.
_PRINTERS = {"print": "print", "pprint": "print", "display": "display", "cprint": "line"}
_WRITERS = {"stdout": "write", "tqdm": "line"}
_FORMATTERS = {"str", "repr", "format", "array2string", "array_str", "array_repr", "pformat", "dumps", "colored"}
_FORMATTERS |= {"format_float_positional", "format_float_scientific"}
_TABULATORS = {"to_string", "to_markdown", "to_latex", "to_csv"}
_TABLE_BUILDERS = {"tabulate", "add_row", "add_rows", "add_column"}
_PLOTTERS = {"plot", "semilogx", "semilogy", "loglog", "scatter", "stem", "step", "bar", "errorbar", "plot_surface"}
_PLOTTERS |= {"plot_wireframe", "contour", "contourf", "imshow", "pcolor", "pcolormesh", "polar", "quiver"}


def hook(name: str, *arguments: ast.expr) -> ast.Call:
    """Return a call of one of the worker's hooks. A dotted name reaches into it."""
    function: ast.expr = ast.Name("__gdbridge__", ast.Load())
    for part in name.split("."):
        function = ast.Attribute(function, part, ast.Load())
    return ast.Call(function, list(arguments), [])


class PrintLogger(ast.NodeTransformer):
    """Rewrites a module so that it logs what it prints, and appends each call to `calls`."""

    def __init__(self, source: Source, module: ast.Module, calls: list[PrintCall]) -> None:
        self.source, self.calls = source, calls
        self.routine, self.branches, self.printing = "", 0, 0
        nodes = list(ast.walk(module))
        self.defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        assignments = (node for node in nodes if isinstance(node, ast.Assign) and _is_text(node.value))
        self.templates = {last_name(target) for node in assignments for target in node.targets}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.routine = self.routine, self.routine or node.name
        self.generic_visit(node)
        self.routine = outer
        return node

    def visit_If(self, node: ast.stmt) -> ast.AST:
        is_branch = not is_main_guard(node)
        self.branches += is_branch
        self.generic_visit(node)
        self.branches -= is_branch
        return node

    visit_Match = visit_If

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = last_name(node)
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        method = _WRITERS.get(last_name(owner)) if name == "write" and owner is not None else _PRINTERS.get(name)
        if name in self.defined:
            return self.generic_visit(node)
        if name == "savetxt" and len(node.args) > 1 and last_name(node.args[0]) == "stdout":
            method = "savetxt"
        elif len(node.args) == 1 and isinstance(_cell_value(node.args[0]), ast.Call):
            method = "display"
        if method:
            self.printing += 1
            shown = {"line": 1, "savetxt": 2}.get(method)
            call = self._logged(method, "print", node, node.args, node.func, node.keywords, shown)
            self.printing -= 1
            return call
        if name in _TABLE_BUILDERS:
            node.args = [_unrounded(argument) for argument in node.args]
        if name == "format" and owner is not None and last_name(owner) not in ("np", "numpy"):
            site = self._site("format", node, _in_field_order(owner, node))
            node.args = self._visited(node.args)
            for keyword in node.keywords:
                (keyword.value,) = self._visited([keyword.value])
            call = hook("prints.format_method", site, self.visit(owner), *node.args)
            call.keywords = node.keywords
            return ast.copy_location(call, node)
        if name in _TABULATORS and owner is not None:
            return self._logged(
                "format",
                "format",
                node,
                [owner, *node.args],
                hook("prints.method", ast.Constant(name)),
                node.keywords,
                shown=1,
            )
        if name in _FORMATTERS and node.args:
            return self._logged("format", "format", node, node.args, node.func, node.keywords, shown=1)
        if name in _PLOTTERS and (owner is not None or name != "step"):
            return self._logged("plot", "plot", node, node.args, self.visit(node.func), node.keywords)
        if name == "map" and len(node.args) == 2 and last_name(node.args[0]) in _FORMATTERS:
            node.args[0] = hook("prints.formatter", self._site("format", node, []), node.args[0])
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not (isinstance(node.op, ast.Mod) and (_is_text(node.left) or last_name(node.left) in self.templates)):
            return self.generic_visit(node)
        is_tuple = isinstance(node.right, ast.Tuple)
        values = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
        site, visited = self._site("format", node, values), self._visited(values)
        right = ast.Tuple(visited, ast.Load()) if is_tuple else visited[0]
        return ast.copy_location(hook("prints.percent", site, self.visit(node.left), right), node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        site = self._site("format", node, [field.value for field in fields])
        parts = [
            ast.Tuple(
                [*self._visited([part.value]), ast.Constant(part.conversion), part.format_spec or ast.Constant("")],
                ast.Load(),
            )
            if isinstance(part, ast.FormattedValue)
            else part
            for part in node.values
        ]
        return ast.copy_location(hook("prints.f_string", site, *parts), node)

    def _logged(
        self,
        method: str,
        action: Action,
        node: ast.Call,
        arguments: list[ast.expr],
        function: ast.expr,
        keywords: list[ast.keyword],
        shown: int | None = None,
    ) -> ast.AST:
        site = self._site(action, node, arguments[:shown])
        call = hook(f"prints.{method}", site, function, *self._visited(arguments))
        call.keywords = [self.visit(keyword) for keyword in keywords]
        return ast.copy_location(call, node)

    def _visited(self, values: list[ast.expr]) -> list[ast.expr]:
        return [self.visit(_unrounded(value) if self.printing else value) for value in values]

    def _site(self, action: Action, node: ast.expr, values: list[ast.expr]) -> ast.Constant:
        values = [_cell_value(value) or value for value in values]
        is_starred = any(isinstance(value, ast.Starred) for value in values)
        inner = list(ast.walk(node))
        texts = tuple(n.value for n in inner if isinstance(n, ast.Constant) and isinstance(n.value, str))
        in_branch = bool(self.branches) or any(isinstance(n, ast.IfExp) for n in inner)
        arguments = () if is_starred else tuple(_argument(_unrounded(value)) for value in values)
        self.calls.append(PrintCall(self.source, node.lineno, self.routine, action, arguments, in_branch, texts))
        return ast.Constant(len(self.calls) - 1)


def _cell_value(node: ast.expr) -> ast.expr | None:
    """Return the expression that ends a notebook's cell, if this argument prints one through the hook `shown`."""
    call = node.value if isinstance(node, ast.Starred) else None
    return call.args[0] if isinstance(call, ast.Call) and last_name(call) == "shown" else None


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or (isinstance(node.op, ast.Add) and _is_text(node.right))
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _unrounded(node: ast.expr) -> ast.expr:
    """Return x for round(x, 4) and x.round(4). In a print call that is a format, as %.4f is."""
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        node.elt = _unrounded(node.elt)
    elif isinstance(node, ast.List | ast.Tuple):
        node.elts = [_unrounded(entry) for entry in node.elts]
    elif (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr in {"tolist", *_TABULATORS}
    ):
        node.func.value = _unrounded(node.func.value)
    if not (isinstance(node, ast.Call) and last_name(node) in ("round", "around")):
        return node
    owner = node.func.value if isinstance(node.func, ast.Attribute) else None
    given = [owner, *node.args] if owner is not None and last_name(owner) not in ("np", "numpy") else node.args
    digits = [*given[1:], *(keyword.value for keyword in node.keywords)]
    keeps_decimals = len(digits) == 1 and not (isinstance(digits[0], ast.Constant) and digits[0].value == 0)
    return given[0] if given and keeps_decimals and not isinstance(digits[0], ast.UnaryOp) else node


def _in_field_order(template: ast.expr, call: ast.Call) -> list[ast.expr]:
    """Return the arguments of str.format in the order of its fields, or none where the code does not show that."""
    given: dict[str, ast.expr] = {str(i): value for i, value in enumerate(call.args)}
    given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
    if isinstance(template, ast.Constant) and isinstance(template.value, str):
        with contextlib.suppress(KeyError, ValueError):
            fields = [field for _, field, _, _ in Formatter().parse(template.value) if field is not None]
            return [given[field or str(i)] for i, field in enumerate(fields)]
    return []


def _argument(node: ast.expr) -> Argument:
    reads = frozenset(last_name(n) for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute))
    bare = node.value if isinstance(node, ast.Attribute) and node.attr == "T" else node
    is_shift = (
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub) and isinstance(node.right, ast.Constant)
    )
    shifted = node.left if is_shift and isinstance(node, ast.BinOp) else node
    variable, near = (n.id if isinstance(n, ast.Name) else "" for n in (bare, shifted))
    return Argument(reads, variable, near, isinstance(node, ast.Constant))
