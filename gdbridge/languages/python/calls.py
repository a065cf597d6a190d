"""Making Python code save the arguments of some functions, and making a driver go on after an error."""

import ast
from collections.abc import Sequence

from gdbridge.languages.outline import Routine, Source
from gdbridge.languages.python.parse import top_level
from gdbridge.languages.python.text import statement_at


def watch_calls(tree: ast.Module, source: Source, watched: Sequence[Routine], is_driver: bool) -> None:
    """Change a file's tree. The places of the functions in `watched` number them."""
    numbers = {routine.name: n for n, routine in enumerate(watched) if routine.source.is_file_of(source)}
    functions = [node for node in top_level(tree.body) if isinstance(node, ast.FunctionDef)]
    for function in (function for function in functions if function.name in numbers):
        decorator = statement_at(f"__gdbridge__.driving.watched({numbers[function.name]})", function)
        function.decorator_list.append(decorator.value)  # type: ignore[attr-defined]
    if not is_driver:
        return
    methods = [node for top in tree.body if isinstance(top, ast.ClassDef) for node in top.body]
    for node in (*functions, *methods):
        if isinstance(node, ast.FunctionDef) and (node.name.startswith("test") or not node.args.args):
            node.body = _going_on(node.body)
    tree.body = _going_on(tree.body)


def _going_on(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements, each of which lets the next run though it fails."""
    found = []
    for node in body:
        if isinstance(node, ast.If) and top_level([node]) != [node]:
            node.body = _going_on(node.body)
        elif not (isinstance(node, ast.Global | ast.Nonlocal) or getattr(node, "module", "") == "__future__"):
            guarded = statement_at("try: pass\nexcept BaseException: __gdbridge__.driving.failed()", node)
            guarded.body, node = [statement_at("__gdbridge__.driving.next()", node), node], guarded  # type: ignore[attr-defined]
        found.append(node)
    return found
