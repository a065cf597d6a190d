"""Writing a runnable copy of Python code. Every statement keeps its line number."""

import ast
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.languages.branches import branches
from gdbridge.languages.notebooks import RUN
from gdbridge.languages.outline import Loop, PrintCall, Recording, Source, Staged
from gdbridge.languages.program import Program
from gdbridge.languages.python.calls import watch_calls
from gdbridge.languages.python.needed import needed
from gdbridge.languages.python.parse import (
    LAST_VALUES,
    cell_values,
    is_main_guard,
    last_name,
    mentions,
    reads_last_values,
    top_level,
)
from gdbridge.languages.python.printing import PrintLogger, hook
from gdbridge.languages.python.recording import Recorder
from gdbridge.languages.python.text import compiling, statement_at, syntax_tree
from gdbridge.languages.python.worker.loading import SUFFIX
from gdbridge.languages.scripts import starting_values
from gdbridge.languages.statements import Marks
from gdbridge.languages.usage import DRAWING, may_draw

ENTRY = "gdbridge_entry"


def stage(program: Program, folder: Path, recording: Recording, supplied: frozenset[str]) -> Staged:
    """Write each file as a syntax tree. A function gets only the top-level code that it needs, less `supplied`."""
    origins = {**program.helpers, ENTRY: program.source}
    print_calls: list[PrintCall] = []
    marks, marked = Marks(), branches(program) if recording.branches else []
    trees = {name: syntax_tree(source) for name, source in origins.items()}
    _show_cell_values(trees[ENTRY], program)
    try:
        kept = needed(program, trees, ENTRY, supplied) if program.helpers or not program.is_script else {}
    except RecursionError:
        raise GdbridgeError(f"{program.source.path.name} is nested too deeply to run.") from None
    for name, source in origins.items():
        tree = trees[name]
        if name.startswith(RUN) and program.is_script:
            tree.body = top_level(tree.body)
        elif name == ENTRY and program.is_script:
            _offer_starting_values(tree, program, supplied)
        else:
            tree.body = kept[name]
        stem = name.replace(".", "/") + ("/__init__" if source.path.stem == "__init__" else "")
        target = folder / (stem + SUFFIX)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if recording.calls:
                watch_calls(tree, source, recording.calls, is_driver=name == ENTRY)
            if recording.statements:
                tree.body = Recorder(source, marks).block(tree.body, None)
            if recording.prints:
                tree = PrintLogger(source, tree, print_calls).visit(tree)
            _flag(tree, {(b.line, b.start): n for n, b in enumerate(marked) if b.source is source})
            tree = ast.fix_missing_locations(_Instrument(source, recording.loops, may_draw(program)).visit(tree))
            with compiling():
                compile(tree, name, "exec", dont_inherit=True)  # some syntax errors show only now
            with target.open("wb") as file:
                _TreePickler(file, protocol=5).dump(tree)
        except SyntaxError as error:
            raise GdbridgeError(f"{source.place(error.lineno)}: syntax error: {error.msg}.") from None
        except RecursionError:
            raise GdbridgeError(f"{source.path.name} is nested too deeply to run.") from None
    return Staged(origins, print_calls, marks.every)


class _TreePickler(pickle.Pickler):
    """Writes nodes so that they are read without their constructors, whose parameters differ between versions."""

    def reducer_override(self, obj: Any) -> Any:
        return (ast.AST.__new__, (type(obj),), vars(obj)) if isinstance(obj, ast.AST) else NotImplemented


def _offer_starting_values(tree: ast.Module, program: Program, supplied: frozenset[str]) -> None:
    starts: dict[tuple[int, int], list[str]] = {}
    for name, start in starting_values(program.entry).items():
        if name in supplied:
            starts.setdefault((start.node.lineno, start.node.col_offset), []).append(name)
    for block in [tree.body, *(node.body for node in tree.body if is_main_guard(node))]:  # type: ignore[attr-defined]
        offers = {node: starts.get((node.lineno, node.col_offset), []) for node in block}
        block[:] = [
            statement
            for node, names in offers.items()
            for statement in (node, *(statement_at(f"{n} = __gdbridge__.given({n!r}, {n})", node) for n in names))
        ]


def _flag(tree: ast.Module, numbers: dict[tuple[int, int], int]) -> None:
    """Make each branch note that it is entered. `numbers` has the line and column at which each starts."""
    blocks = (
        [block for node in ast.walk(tree) for block in (getattr(node, "body", 0), getattr(node, "orelse", 0))]
        if numbers
        else []
    )
    for block in (block for block in blocks if isinstance(block, list)):
        for at, node in reversed(list(enumerate(block))):
            place = getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
            if place in numbers:
                block.insert(at, statement_at(f"__gdbridge__.reached[{numbers[place]}] = 1", node))


def _show_cell_values(tree: ast.Module, program: Program) -> None:
    """Make a notebook print the expression that ends each cell, as Jupyter shows it, and keep its value in `_`."""
    keeps = reads_last_values(tree.body)
    for node in cell_values(program.source, tree.body):
        if program.is_script:
            shown = ast.Starred(hook("shown", node.value, ast.Constant(keeps)), ast.Load())
            node.value = ast.copy_location(ast.Call(ast.Name("print", ast.Load()), [shown], []), node)
        elif keeps:  # as an assignment, so that it is run for a function that needs the value
            keeping: Any = statement_at(f"{', '.join(LAST_VALUES)} = __gdbridge__.last_values()", node)
            keeping.value.args = [node.value]
            tree.body[tree.body.index(node)] = keeping


def _same(one: ast.stmt, other: ast.stmt) -> bool:
    return (type(one), one.lineno, one.col_offset) == (type(other), other.lineno, other.col_offset)


class _Instrument(ast.NodeTransformer):
    """Adds the step recorder, Python 2's division, and a mark on random draws."""

    def __init__(self, source: Source, loops: Sequence[Loop], may_draw: bool) -> None:
        self.may_draw = may_draw
        self.source = source
        self.loops = loops
        self.floors = False

    def visit_Module(self, node: ast.Module) -> ast.AST:
        futures = [n for n in node.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
        self.floors = self.source.python2 and "division" not in mentions(futures)
        rest = [n for n in node.body if n not in futures]
        prelude = [statement_at("globals().update(__gdbridge__.PYTHON2)", node)] * self.source.python2
        node.body = [*futures, *prelude, *rest]
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        for number, loop in enumerate(self.loops):
            if loop.routine.source == self.source and _same(loop.statement.node, node):
                node.body.insert(0, statement_at("__gdbridge__.record(locals(), globals())", node))
                leave = statement_at(f"__gdbridge__.leave({number}, locals(), globals(), {loop.histories!r})", node)
                guarded = ast.copy_location(ast.Try([node], [], [], [leave]), node)
                return [statement_at(f"__gdbridge__.enter({number}, {loop.recorded!r})", node), guarded]
        return node

    visit_While = visit_For

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        """Make imports absolute, since helpers are staged side by side, and let a star import fail unnoticed."""
        node.level = 0
        if node.module is None:
            return ast.copy_location(ast.Import(node.names), node)
        if node.names[0].name != "*":
            return node
        return statement_at(f"try: from {node.module} import *\nexcept ModuleNotFoundError: pass", node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if self.floors and isinstance(node.op, ast.Div):
            return ast.copy_location(hook("divide", node.left, node.right), node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if self.floors and isinstance(node.op, ast.Div):
            current = statement_at(ast.unparse(node.target), node).value  # type: ignore[attr-defined]
            quotient = hook("divide", current, node.value, ast.Constant(True))
            return ast.copy_location(ast.Assign([node.target], quotient), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_drawing = self.may_draw and last_name(node) in DRAWING
        self.generic_visit(node)
        if is_drawing:
            node.func = ast.copy_location(hook("draws", node.func), node)
        return node
