"""Drivers: the scripts and tests that call a course's functions. Each form is run as a script."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from gdbridge.languages.library import Library
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.parse import is_class
from gdbridge.languages.outline import Edit, Routine, Source, applied
from gdbridge.languages.program import Program, routines
from gdbridge.languages.python.parse import mentions, module_of, nodes_in
from gdbridge.languages.sources import read_source

OWNER = "the drivers"
_QUALIFICATION = re.compile(r"(\w+\.)?(verify|assert|assume|fatalAssert)[A-Z]\w*")
_BLOCK_START = re.compile(r"(testif.*|x?test|demo|error|warning|shared.*|#.*)\s*(<.*?>|id=\S+)?")


def driver_of(source: Source, library: Library | None = None) -> Program | None:
    """Return the script that runs a file's own code or its tests, or None if it only defines functions."""
    script = _octave_script(source) if source.language == "octave" else _python_script(source)
    entry = routines(script)[-1:]
    return Program(entry[0], OWNER, library=library) if entry and not entry[0].name else None


def functions_called(driver: Program) -> list[Routine]:
    """Return the functions that a driver may call, itself or through others."""
    if driver.language == "octave":
        return [routine for routine in driver.routines if routine.name]
    files = [driver.source, *driver.helpers.values()]
    # Two modules may each have a function of one name, and a function may be imported under another.
    names = driver.mentions | {
        n.name for f in files for n in nodes_in(module_of(f)) if isinstance(n, ast.alias) and n.asname
    }
    return [routine for file in files for routine in routines(file) if routine.name in names]


def names_called(source: Source) -> set[str] | None:
    """Return what an Octave file's first function calls in so many words, itself or through its local functions.

    Return None for any other file. A function that only hands a handle on, as one that submits homework does, is not
    run unasked.
    """
    if source.language != "octave" or holds_tests(source) or "\n%!" in source.text:
        return None
    local, found = {routine.name: routine for routine in routines(source)}, set()
    pending = [] if "" in local else list(local)[:1]
    for name in pending:
        found |= s.names_in(*local[name].node.body)
        pending += sorted(found & local.keys() - {*pending})
    return found if pending else None


def holds_tests(source: Source) -> bool:
    """Return whether a file's functions are tests, rather than a part of the course."""
    if source.language == "octave":
        return any("functiontests" in routine.mentions for routine in routines(source)[:1])
    is_named = re.fullmatch(r"tests?(_.*)?|.*_test|conftest", source.path.stem)
    return bool(is_named and (source.path.stem == "conftest" or any(_python_tests(source))))


def is_main(program: Program) -> bool:
    """Return whether a function takes and returns nothing, and so is a script by another name."""
    return not (program.is_script or program.parameters or program.entry.outputs)


def _octave_script(source: Source) -> Source:
    found = routines(source)
    if is_class(source) or (found and not found[-1].name):
        return source
    if re.search(r"^%!", source.text, re.M):
        path = source.path.with_name(f"the tests in {source.path.name}")
        return Source(path, "1; " + "\n".join(_test_block_lines(source.text)), "octave")
    if holds_tests(source):
        return _function_tests(source)
    is_called_bare = found and not (found[0].parameters or found[0].outputs)
    return replace(source, text=f"{found[0].name}(); {source.text}") if is_called_bare else source


def _test_block_lines(text: str) -> Iterator[str]:
    """Yield a line for each of a file's: the code of its `%!` blocks, and otherwise nothing."""
    for line in text.split("\n"):
        code = line[2:] if line.startswith("%!") else ""
        start = _BLOCK_START.match(code)
        if start and start[1] == "error":  # those inputs are meant to be wrong
            yield ""
            continue
        yield code[start.end() :] if start else re.sub(r"^(assert|fail)\s*<.*?>", r"\1", code)


def _function_tests(source: Source) -> Source:
    """Return MATLAB's function-based tests as a script that calls each, with their qualifications doing nothing."""
    names = [routine.name for routine in routines(source)[1:] if len(routine.parameters) == 1]
    tests = [name for name in names if "test" in (name[:4].lower(), name[-4:].lower())]
    called = [*["setupOnce"] * ("setupOnce" in names), *(n for t in tests for n in ("setup", t) if n in names)]
    edits = (
        Edit(node.start, node.opening, "gdbridge_test_case.qualify")
        for node in s.descendants(*parse(source.text).body)
        if isinstance(node, s.Index) and _QUALIFICATION.fullmatch(s.callee(node))
    )
    start = "".join(f"{name}(testCase); " for name in called)
    return replace(source, text=f"testCase = gdbridge_test_case(); {start}{applied(source.text, edits)}")


def _python_tests(source: Source) -> Iterator[str]:
    """Yield each test, as a function's name or as a class with one of its methods."""
    for node in module_of(source).body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield node.name
        elif isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or "TestCase" in mentions(node.bases)):
            methods = (each.name for each in node.body if isinstance(each, ast.FunctionDef))
            yield from (f"({node.name}, {node.name}.{name})" for name in methods if name.startswith("test"))


def _python_script(source: Source) -> Source:
    if not (tests := list(_python_tests(source))):
        return source
    # Naming the other functions keeps all that they need, should they be fixtures.
    others = [node.name for node in module_of(source).body if isinstance(node, ast.FunctionDef)]
    lines = [source.text, f"__gdbridge__.driving.run_tests([{', '.join(tests)}], [{', '.join(others)}])"]
    if (shared := source.path.with_name("conftest.py")).is_file() and shared != source.path:
        names = [routine.name for routine in routines(read_source(shared)) if routine.name.isidentifier()]
        lines[1:1] = [f"from conftest import {name} as _; __gdbridge__.driving.offer(_)" for name in names]
    return replace(source, text="\n".join(lines))
