"""Python as people hand it in: notebooks, magics and Python 2."""

import ast
import contextlib
import json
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
_MAGIC = re.compile(r"^([ \t]*)(?:\w+\s*=\s*)?(?:[%!]|\?|[\w.]+\?+\s*$|(?:pip|conda) install).*$", re.MULTILINE)


def python_source(path: Path, text: str, cells: tuple[int, ...] = (), python2: bool = False) -> Source:
    """Python 2 is converted line for line, and marked so that its integer division is kept."""
    if not _parses(text) and (converted := _from_python2(text)):
        text, python2 = converted, True
    defines_them = re.search(r"\b(xrange|raw_input)\s*=|def (xrange|raw_input)", text)
    return Source(path, text, "python", python2 or bool(_PYTHON2_ONLY.search(text) and not defines_them), cells)


def notebook_source(path: Path, content: str) -> Source:
    """Return the code cells of a notebook as one file."""
    try:
        notebook = json.loads(content)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        codes = ["".join(c.get("source", c.get("input", ""))) for c in cells if c["cell_type"] == "code"]
        metadata = notebook.get("metadata", {})
        kernel = str(metadata.get("kernelspec", {}).get("name", "")).lower()
        version = str(metadata.get("language_info", {}).get("version", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GdbridgeError(f"{path} is not a Jupyter notebook ({error}). Save it again from Jupyter.") from None
    codes = [code.replace("\r\n", "\n") + "\n" for code in codes]
    starts = [1]
    for code in codes:
        starts.append(starts[-1] + code.count("\n"))
    if "octave" in kernel or "matlab" in kernel:
        return Source(path, "".join(codes), "octave", cells=tuple(starts[:-1]))
    parts = [python_source(path, without_magics(code)) for code in codes]
    # A broken cell stops nothing else in Jupyter; one that defines a function is worth an error.
    text = "".join(
        part.text if _parses(part.text) or re.search(r"^def ", part.text, re.M) else "\n" * part.text.count("\n")
        for part in parts
    )
    python2 = version.startswith("2") or any(part.python2 for part in parts)
    return Source(path, text, "python", python2, tuple(starts[:-1]))


def without_magics(cell: str) -> str:
    """Return a cell with IPython's own syntax taken out, line for line."""
    if _parses(cell):
        return cell
    if re.match(r"\s*%%(?!time|capture)", cell):
        return "\n" * cell.count("\n")
    cell = re.sub(r"^([ \t]*)%time(?:it)? +", r"\1", cell, flags=re.MULTILINE)
    return _MAGIC.sub(r"\1pass", cell)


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


def _parses(text: str) -> bool:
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
    return converted if _parses(converted) else None
