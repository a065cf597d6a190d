"""Reading Python text, with Python 2 converted line for line."""

import ast
import contextlib
import re
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import Source

_COMPILER = threading.RLock()
_PYTHON2_ONLY = re.compile(r"\A#!.*python2|^[^#\n]*\b(?<!\.)(xrange|raw_input)\(", re.MULTILINE)
_FIXERS = ["print", "except", "exec", "ne", "repr", "raise", "numliterals", "tuple_params", "has_key", "dict"]


def python_source(path: Path, text: str, python2: bool = False) -> Source:
    """Python 2 is converted line for line, and marked so that its integer division is kept."""
    if not parses(text) and (converted := _from_python2(text)):
        text, python2 = converted, True
    defines_them = re.search(r"\b(xrange|raw_input)\s*=|def (xrange|raw_input)", text)
    return Source(path, text, "python", python2 or bool(_PYTHON2_ONLY.search(text) and not defines_them))


def syntax_tree(source: Source) -> ast.Module:
    try:
        return _parse(source.text)
    except SyntaxError as error:
        raise GdbridgeError(f"{source.place(error.lineno)}: syntax error: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise GdbridgeError(f"{source.path.name} is not Python code, or is nested too deeply.") from None


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Python 3.11 fails with SystemError when two threads build syntax trees at once, and warns of users' style."""
    with _COMPILER, warnings.catch_warnings(action="ignore"):
        yield


def _parse(text: str) -> ast.Module:
    with compiling():
        return ast.parse(text)


def statement_at(text: str, at: ast.AST) -> ast.stmt:
    """Return the tree of one statement, placed where another node is."""
    statement = _parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, at)
    return statement


def parses(text: str) -> bool:
    try:
        _parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _from_python2(text: str) -> str | None:
    from fissix.refactor import RefactoringTool

    tool = RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXERS])
    tool.log_error = lambda *_: None
    indented = re.sub(r"^[ \t]+", lambda match: match.group().expandtabs(8), text, flags=re.MULTILINE)
    tree = tool.refactor_string(indented + "\n", "")
    converted = str(tree)[:-1] if tree else ""
    return converted if parses(converted) else None
