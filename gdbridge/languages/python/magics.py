"""Rewriting IPython's own syntax in a cell as Python, with every line in its place."""

import re
import tokenize
from collections.abc import Callable, Mapping
from itertools import chain, islice

from gdbridge.languages.python.text import compiling, parses

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_LINE_MAGIC = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<targets>\w+(?:\s*,\s*\w+)*\s*=\s*)?(?:%(?P<name>\w+)(?P<rest>.*)|!.*)"
    r"|[%?].*|[\w.*]+\?+\s*|(?:pip|conda) install.*)"
)
# A cell of one line may leave out the % of these.
_BARE_MAGIC = re.compile(r"\A(\s*)((?:ls|pwd|whos)\s*|(?:run|pylab|cd|ls) +[\w~].*\s*)\Z")
_RUNS_ITS_CODE = ("time", "prun")
_PYLAB = (
    "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt; from matplotlib import pylab, mlab, pyplot;"
    " from IPython.core.pylabtools import figsize, getfigs"
)


def cell_magic(cell: str) -> tuple[str, str, str]:
    """Return the name and the arguments of the magic that a cell starts with, and the cell with that line emptied."""
    match = _CELL_MAGIC.match(cell)
    return (match[1], match[2].strip(), "\n" * match[0].count("\n") + cell[match.end() :]) if match else ("", "", cell)


def without_magics(cell: str, own: Mapping[str, Callable[[str, int], str]] | None = None) -> str:
    """Return a cell as Python. `own` gives the code for further line magics, from their arguments and line offset."""
    name, _, body = cell_magic(cell)
    if name:
        return without_magics(body, own) if name in (*_RUNS_ITS_CODE, "capture") else "\n" * cell.count("\n")
    if "%" not in cell and not re.search(r"\n\s*\S", cell.strip()) and (cell.strip().isalpha() or not parses(cell)):
        cell = _BARE_MAGIC.sub(r"\1%\2", cell)
    if parses(cell):
        return cell
    indent = next((line[: -len(line.lstrip())] for line in cell.split("\n") if line.strip()), "")
    lines, at = [line.removeprefix(indent) for line in cell.split("\n")], 0
    while at < len(lines):
        if _LINE_MAGIC.fullmatch(lines[at]):
            while lines[at].endswith("\\") and (more := next((i for i in range(at + 1, len(lines)) if lines[i]), 0)):
                lines[at], lines[more] = f"{lines[at][:-1]} {lines[more]}", ""
            lines[at] = _as_python(lines[at], at, own or {})
        at += _statement_length(lines, at)
    return "\n".join(lines)


def _as_python(line: str, offset: int, own: Mapping[str, Callable[[str, int], str]]) -> str:
    magic = _LINE_MAGIC.fullmatch(line)
    if not magic:
        return line
    name, rest, targets = magic["name"], (magic["rest"] or "").strip(), magic["targets"] or ""
    if name in _RUNS_ITS_CODE and rest:
        code = targets + rest
    elif targets:
        code = f"{targets}get_ipython()"  # which gives a placeholder
    elif name in own:
        code = own[name](rest, offset)
    elif name == "pylab":
        code = _PYLAB + "; from matplotlib.pylab import *; from numpy import *" * ("--no-import-all" not in rest)
    else:
        code = "pass"
    return magic["indent"] + code


def _statement_length(lines: list[str], first: int) -> int:
    """Return how many lines a statement takes. A later one that starts with % or ! is no magic."""
    following = (line + "\n" for line in chain([lines[first].lstrip()], islice(lines, first + 1, None)))
    if lines[first].lstrip()[:1] in ("", "#"):
        return 1
    try:
        with compiling():
            tokens = tokenize.generate_tokens(lambda: next(following, ""))
            return next((token.end[0] for token in tokens if token.type == tokenize.NEWLINE), 1)
    except (tokenize.TokenError, SyntaxError):
        return 1
