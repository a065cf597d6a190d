"""The blocks of a program that a run may never reach. A staged copy marks the start of each."""

import ast
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.parse import statements_of
from gdbridge.languages.outline import Routine, Source
from gdbridge.languages.program import Program

_RAISING = ("error", "print_usage", "rethrow", "throw")


class Branch(NamedTuple):
    """The body of a test or a loop, or all that follows a block which can leave the function or the loop."""

    source: Source
    line: int
    last_line: int
    start: int  # of its first statement: the offset in Octave code, the column in Python code
    fails: bool  # it ends by raising an error


def branches(program: Program) -> list[Branch]:
    """Return the branches of the entry and of all that it may call. Their places in this list number them."""
    return [branch for routine in program.routines for branch in _of_routine(routine)]


def tests_equality(program: Program) -> bool:
    """Return whether a program asks anywhere if two values are equal, which inputs drawn at random never are."""
    return any(
        any(
            isinstance(n, s.Binary) and n.operator in ("==", "~=", "!=") for n in s.descendants(*statements_of(routine))
        )
        if routine.source.language == "octave"
        else any(isinstance(n, ast.Eq | ast.NotEq) for statement in routine.body for n in ast.walk(statement.node))
        for routine in program.routines
    )


def _of_routine(routine: Routine) -> list[Branch]:
    if routine.source.language == "octave":
        return list(_in_octave(routine.source, statements_of(routine), False))
    own = [
        statement.node
        for statement in routine.body
        if routine.name or not isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
    ]
    return list(_in_python(routine.source, own, False))


def _in_octave(source: Source, body: Sequence[s.Node], is_branch: bool) -> Iterator[Branch]:
    for node in body:
        if isinstance(node, s.Function):
            yield from _in_octave(source, node.body, False)
            continue
        if is_branch and not isinstance(node, s.Broken):
            last = next(each for each in reversed(body) if not isinstance(each, s.Function))
            lines = [bisect_right(source.line_starts, offset) for offset in (node.start, last.end - 1)]
            fails = isinstance(last, s.Evaluation) and s.callee(last.expression) in _RAISING
            yield Branch(source, lines[0], lines[1], node.start, fails)
        is_branch = False
        if isinstance(node, s.Block) and node.keyword != "arguments":
            for clause in node.clauses:
                yield from _in_octave(
                    source, clause.body, clause.keyword not in ("do", "try", "unwind_protect", "unwind_protect_cleanup")
                )
            leaves = ("return",) if node.keyword in ("for", "while", "do") else ("return", "break", "continue")
            is_branch = any(isinstance(each, s.Jump) and each.keyword in leaves for each in s.descendants(node))


def _in_python(source: Source, body: Sequence[ast.stmt], is_branch: bool) -> Iterator[Branch]:
    for node in body:
        if is_branch:
            yield Branch(
                source,
                node.lineno,
                body[-1].end_lineno or node.lineno,
                node.col_offset,
                isinstance(body[-1], ast.Raise),
            )
        is_conditional = isinstance(node, ast.If | ast.For | ast.While)
        yield from _in_python(source, _block(node, "body"), is_conditional)
        yield from _in_python(source, _block(node, "orelse"), not _is_elif(node))
        for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            yield from _in_python(source, part.body, True)
        leaves = ast.Return if isinstance(node, ast.For | ast.While) else ast.Return | ast.Break | ast.Continue
        is_branch = is_conditional and any(isinstance(each, leaves) for each in ast.walk(node))


def _block(node: ast.stmt, name: str) -> list[ast.stmt]:
    return getattr(node, name, [])


def _is_elif(node: ast.stmt) -> bool:
    rest = _block(node, "orelse")
    return len(rest) == 1 and isinstance(rest[0], ast.If) and rest[0].col_offset == node.col_offset
