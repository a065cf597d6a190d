"""Finding where Python code shares an array that is then changed in place. Octave would have copied it."""

import ast
from collections.abc import Iterator

from gdbridge.languages.outline import Edit, Source
from gdbridge.languages.python.effects import changed_by, root_name
from gdbridge.languages.python.parse import last_name, module_of, nodes_in
from gdbridge.languages.python.terms import span, text_of

_VIEWS = {"reshape", "ravel", "squeeze", "transpose", "view", "asarray", "asmatrix", "atleast_1d", "atleast_2d"}


def copied_values(source: Source) -> Iterator[Edit]:
    """Yield a copy of each value that gets a second name or is kept in a list, if either is changed in place."""
    module = module_of(source)
    changed = _changed(module, module)
    for node in nodes_in(module):
        for holder, value in _kept(node):
            if (name := _viewed(value)) and (shared := [changed[n] for n in (name, holder) if n in changed]):
                for text in _copies(text_of(source, value), max(shared)):
                    yield Edit(*span(source, value), text)
        if isinstance(node, ast.Assign) and len(node.targets) > 1:
            names = [target.id for target in node.targets if isinstance(target, ast.Name)]
            if changed.keys() & set(names):
                copies = "".join(f"; {name} = {name}.copy()" for name in names[1:])
                yield Edit(*span(source, node), text_of(source, node) + copies)


def copied_arguments(source: Source) -> Iterator[Edit]:
    """Yield, for each argument that a function changes in place, a copy made at the function's start."""
    module = module_of(source)
    for function in (node for node in nodes_in(module) if isinstance(node, ast.FunctionDef)):
        changed = _changed(function, module)
        names = [argument.arg for argument in function.args.args if argument.arg in changed and argument.arg != "self"]
        if not names:
            continue
        first = function.body[ast.get_docstring(function) is not None]
        start, end = span(source, function)[0], span(source, first)[0]
        joint = "\n" + source.text[source.line_starts[first.lineno - 1] : end] if hasattr(first, "body") else "; "
        options = [[f"{name} = {text}{joint}" for text in _copies(name, changed[name])] for name in names]
        for copies in [*(text for texts in options for text in texts), "".join(texts[0] for texts in options)]:
            yield Edit(start, end, source.text[start:end] + copies)


def _copies(text: str, is_nested: bool) -> list[str]:
    """Return the ways to copy a value. A list of lists needs a deep copy."""
    return [f"{text}.copy()", *[f"deepcopy({text})"] * is_nested]


def _changed(scope: ast.AST, module: ast.Module) -> dict[str, bool]:
    """Return the variables that code may change in place, each with whether it is indexed as in `a[i][j]`."""
    functions = {node.name: node for node in nodes_in(module) if isinstance(node, ast.FunctionDef)}
    subscripts = [node for node in nodes_in(module) if isinstance(node, ast.Subscript)]
    nested = {root_name(node) for node in subscripts if isinstance(node.value, ast.Subscript)}
    return {name: name in nested for name in changed_by(scope, functions) if name}


def _kept(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Yield each value that a statement keeps, with any new name that it gets."""
    if isinstance(node, ast.Call) and last_name(node) == "append" and len(node.args) == 1:
        yield from (("", value) for value in getattr(node.args[0], "elts", node.args))
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            yield from zip(map(last_name, target.elts), node.value.elts, strict=False)
        elif isinstance(node.value, ast.List):
            yield from (("", value) for value in node.value.elts)
        elif not isinstance(node, ast.AugAssign):
            yield (root_name(target) if isinstance(target, ast.Attribute) else last_name(target)), node.value


def _viewed(node: ast.expr) -> str:
    """Return the variable whose memory an expression may share, or else an empty name."""
    if isinstance(node, ast.Call):
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        is_method = owner is not None and last_name(owner) not in ("np", "numpy")
        viewed = owner if is_method else next(iter(node.args), None)
        return _viewed(viewed) if viewed and last_name(node) in _VIEWS else ""
    if isinstance(node, ast.Subscript | ast.Attribute):
        return "" if last_name(node) in ("shape", "size", "ndim") else _viewed(node.value)
    return last_name(node)
