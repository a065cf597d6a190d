"""A page's code blocks of one language as one script, which prints a mark after each."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.languages.notebooks import with_written_files, writes_file
from gdbridge.languages.outline import Language, Routine, Source
from gdbridge.languages.program import Program, routines
from gdbridge.languages.python.magics import without_magics
from gdbridge.languages.python.text import python_source, syntax_tree

END = "<gdbridge: end of block>"
VALUE = "<gdbridge: last value>"
_MARKS = {
    "octave": f'builtin("printf", "\\n{END}\\n");',
    "python": f'__import__("sys").stdout.write("\\n{END}\\n"); pass',  # a cell's last expression would be shown
}
_TRY = {"octave": 'eval({}, "");', "python": 'with __import__("contextlib").suppress(Exception): exec({})'}
_SHOW = "(lambda value: value is None or print({!r}, repr(value), sep='\\n'))(("


@dataclass(frozen=True, eq=False)
class Block:
    """A block of code on a page. `line` is None for a notebook's cell."""

    language: Language
    code: str
    line: int | None
    typed: bool = False  # at a prompt, so that every expression shows its value
    fails: bool = False  # the page shows it ending in an error


class Unreadable(GdbridgeError):
    """The error for a block that is not valid code."""

    def __init__(self, block: Block, message: str) -> None:
        super().__init__(message)
        self.block = block


def as_program(path: Path, blocks: Sequence[Block], left_out: Collection[Block]) -> Program:
    """Join the blocks into one program, with those in `left_out` emptied.

    Every line of Markdown keeps its number, so that errors name the page's own lines.
    """
    language = blocks[0].language
    sources = [_valid_source(path, block, "" if block in left_out else block.code) for block in blocks]
    codes, ending = ([s.text for s in sources], "") if language == "python" else _with_redefinitions(sources)
    lines, cells, writers = [_MARKS[language]], [], {}
    for block, code in zip(blocks, codes, strict=True):
        if block.line is None:
            cells.append(len(lines) + 1)
        lines += [""] * ((block.line or 0) - 1 - len(lines))
        if writes_file(block.code):
            writers[len(lines) + 1] = block.code
        lines += code.split("\n")
        lines[-1] += _MARKS[language]
    text = "\n".join([*lines, ending])
    source = Source(path, text, language, any(source.python2 for source in sources), tuple(cells))
    return Program(routines(with_written_files(source, writers))[-1], str(path.resolve()))


def _valid_source(path: Path, block: Block, code: str) -> Source:
    """Return the block as valid code with the same number of lines, ending where a statement may follow."""
    code = "\n" * code.count("\n") if writes_file(code) else code
    source = python_source(path, without_magics(code)) if block.language == "python" else Source(path, code, "octave")
    if block.fails:  # it runs as far as it can, as it did for the author
        quoted = json.dumps(source.text, ensure_ascii=False)
        return replace(source, text=_TRY[block.language].format(quoted) + "\n" * code.count("\n"))
    if block.language == "python":
        return replace(source, text=_showing_values(source, block))
    # A function may be printed as its file is, with no `end` of its own.
    is_open = _functions(source) and routines(replace(source, text=f"1;\n{code}x;"))[-1].name
    return replace(source, text=f"{code}endfunction; ") if is_open else source


def _showing_values(source: Source, block: Block) -> str:
    """Return the Python rewritten to print its last expression as a notebook does, or each one as the prompt does."""
    above = (block.line or 1) - 1
    padded = replace(source, text="\n" * above + source.text)
    try:
        tree = syntax_tree(padded)
    except GdbridgeError as error:
        raise Unreadable(block, str(error)) from None
    lines = padded.text.encode().split(b"\n")  # columns count bytes
    opening = _SHOW.format("" if block.typed else VALUE).encode()
    for node in reversed(tree.body if block.typed else tree.body[-1:]):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if isinstance(node, ast.Expr) and not lines[last][node.end_col_offset :].lstrip().startswith(b";"):
            lines[last] = lines[last][: node.end_col_offset] + b"))" + lines[last][node.end_col_offset :]
            lines[first] = lines[first][: node.col_offset] + opening + lines[first][node.col_offset :]
    return b"\n".join(lines[above:]).decode()


def _functions(source: Source) -> list[Routine]:
    return [routine for routine in routines(source) if routine.name]


def _with_redefinitions(sources: Sequence[Source]) -> tuple[list[str], str]:
    """Rewrite Octave blocks so that each one calls the latest version of a function that is defined twice.

    Return the blocks' code, and the forwarding functions to put at the end of the script.
    """
    defined = [_functions(source) for source in sources]
    repeated = {name for name, n in Counter(f.name for functions in defined for f in functions).items() if n > 1}
    codes = []
    for i, (source, functions) in enumerate(zip(sources, defined, strict=True)):
        code = source.text
        for function in reversed([function for function in functions if function.name in repeated]):
            name, span = function.name, function.node
            header = re.sub(rf"\b{name}\b(?![^(]*=)", f"{name}__{i}", code[span.start : span.header_end], count=1)
            choice = f"setappdata(0, 'gdbridge_{name}', '{name}__{i}'); "
            code = code[: span.start] + choice + header + code[span.header_end :]
        codes.append(code)
    forwarding = "function varargout = {0}(varargin)\n[varargout{{1:nargout}}] = feval({1}, varargin{{:}});\nend\n"
    return codes, "".join(forwarding.format(name, f"getappdata(0, 'gdbridge_{name}')") for name in sorted(repeated))
