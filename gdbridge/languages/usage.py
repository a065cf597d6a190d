"""Questions about how a program uses its parameters and its libraries, answered from its source."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from gdbridge.languages.loops import counters
from gdbridge.languages.outline import Routine, Source, walk
from gdbridge.languages.program import Program, kept_when_frozen
from gdbridge.languages.python.parse import DEFINITIONS, free_names, last_name, module_of, names_in, nodes_in, top_level

_FRAME_NAMES = {"iloc", "loc", "values", "to_numpy", "DataFrame", "columns", "apply", "iterrows"}
_MATRIX_NAMES = {"matrix", "mat", "asmatrix", "bmat", "matlib", "A1", "getA", "getA1"}
# The names of the calls that seed Python's generators or draw from them, where Octave has a counterpart.
DRAWING = {
    "seed",
    "default_rng",
    "RandomState",
    "Random",
    "rand",
    "randn",
    "random",
    "random_sample",
    "uniform",
    "normal",
}
DRAWING |= {
    "standard_normal",
    "gauss",
    "normalvariate",
    "randint",
    "integers",
    "randrange",
    "choice",
    "sample",
    "shuffle",
    "permutation",
}
_RANDOM = re.compile(r"\b(rand(n|i|e|g|p|perm|int|om\w*)?|rng|pylab|rvs)\b")
_STATEFUL = re.compile(r"\b(global|persistent|input)\b")
# All that reaches optimset in Octave's library, and the ways to call a function whose name is computed.
_OPTIMISERS = re.compile(r"optim|all_opts|fmin|fzero|fsolve|nonneg|qp|decic|\bode|eval|str2func|\bpkg\b")
_COARSE_ON_PURPOSE = re.compile(
    r"//|\b(a?round|rint|fix|floor|ceil|trunc|sign|u?int\d+|int(?=\()|single|float(16|32)|half|str2\w+"
    r"|(?:dbl|tpl)?quad(v|l|gk|cc)?|integral\d?|ls?ode\w*|fmin\w*|fzero|fsolve|sqp|pcg|gmres|eigs"
    r"|scipy\.(?!special|linalg)|sklearn)\b"
)
_SETTING_UP = re.compile(r"zeros(_like)?|size|length|numel|rows|columns|len|shape|copy|(as)?array|NotImplementedError")


@lru_cache(maxsize=256)
@kept_when_frozen
def bounds(program: Program) -> frozenset[str]:
    """Return the entry's variables and the globals that set a size, the end of a range or a limit on a counter."""
    found = {routine: _own_bounds(routine) for routine in program.routines}
    functions = {routine.name: routine for routine in program.routines}
    for _ in program.routines:  # each round reaches one call further up
        for routine, names in found.items():
            for statement in reversed(list(walk(routine.body))):
                for callee, arguments in statement.calls:
                    if callee in functions:
                        passed = zip(functions[callee].parameters, arguments, strict=False)
                        names.update(*(given for name, given in passed if name in found[functions[callee]]))
                # In N = n + 1 the bound is n too, but not in n = round(span / h) or n = numel(x).
                if statement.writes & names and len(statement.reads) == 1 and not statement.calls:
                    names |= statement.reads
    return frozenset(found[program.entry].union(*(names & routine.outer for routine, names in found.items())))


def _own_bounds(routine: Routine) -> set[str]:
    statements = list(walk(routine.body))
    counting = {name for statement in statements if statement.is_loop for name in counters(statement)}
    counting -= {name for s in statements if s.adds and s.reads for name in s.targets}  # t += h counts nothing
    limits = {name for s in statements for pair in s.compares if not counting.isdisjoint(pair) for name in pair}
    return limits.union(*(statement.bounds for statement in statements))


@kept_when_frozen
def subscripts(program: Program) -> set[str]:
    """Return the entry's variables that index an array, there or in a function that it defines."""
    statements = list(walk(program.entry.body))
    # In Octave f(x) may be a call, so there only an array that is assigned to is known to be one.
    arrays = {name for s in statements for name in s.parts} if program.language == "octave" else None
    uses = (use for s in statements for use in (*s.parts.items(), *s.indexed.items()))
    found = {name for array, index in uses if array and (arrays is None or array in arrays) for name in index}
    entry = program.entry.node if program.language == "python" else None
    for inner in (n for n in (nodes_in(entry)[1:] if entry else ()) if isinstance(n, ast.FunctionDef)):
        indices = (names_in(n.slice) for n in nodes_in(inner) if isinstance(n, ast.Subscript))
        found |= set().union(*indices) & free_names(inner)
    return found


def counts(program: Program) -> set[str]:
    """Return the entry's variables that must be whole numbers for the code to make sense."""
    found = {*subscripts(program), *bounds(program)}
    return found | {option for option, struct in program.entry.options.items() if struct in found}


def may_call(program: Program, parameter: str) -> bool:
    """Return whether the code calls a parameter, or passes it to something that might."""
    own = {"feval", *(routine.name for routine in program.routines)}
    calls = (call for statement in walk(program.entry.body) for call in statement.calls)
    return any(callee == parameter or (callee in own and {parameter} in arguments) for callee, arguments in calls)


def _nodes(program: Program) -> list[ast.AST]:
    return [node for source in (program.source, *program.helpers.values()) for node in nodes_in(module_of(source))]


def imports(program: Program, package: str) -> bool:
    """Return whether Python code imports a package."""
    modules = (
        n.name if isinstance(n, ast.alias) else n.module
        for n in _nodes(program)
        if isinstance(n, ast.alias | ast.ImportFrom)
    )
    return any((module or "").partition(".")[0] == package for module in modules)


def uses_frames(program: Program) -> bool:
    return not _FRAME_NAMES.isdisjoint(program.mentions)


def matrix_signs(program: Program) -> Literal["named", "written for", "none"]:
    """Return what Python code shows of np.matrix: its name or an attribute of it, its way of writing, or nothing.

    On np.matrix, * and ** are the matrix operations. So code for it has no @ or dot, and does its elementwise work
    through functions.
    """
    nodes = _nodes(program)
    called = {last_name(node) for node in nodes if isinstance(node, ast.Call)}
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)}
    if called & _MATRIX_NAMES or attributes & {*_MATRIX_NAMES, "I", "H"}:
        return "named"
    has_product = called & {"dot", "matmul"} or any(isinstance(node, ast.MatMult) for node in nodes)
    return "written for" if called & {"multiply", "power"} and not has_product else "none"


def _texts(program: Program) -> list[str]:
    return [source.text for source in (program.source, *program.helpers.values())]


@lru_cache(maxsize=256)
def keeps_state(program: Program) -> bool:
    """Return whether one run of Octave code could leave something for the next to find."""
    return program.is_script or program.changes_path or any(map(_STATEFUL.search, _texts(program)))


@lru_cache(maxsize=256)
def may_draw(program: Program) -> bool:
    """Return whether code may draw random numbers itself."""
    return any(map(_RANDOM.search, _texts(program)))


def may_optimise(program: Program) -> bool:
    """Return whether Octave code could reach an optimiser of Octave's library."""
    return any(map(_OPTIMISERS.search, _texts(program)))


@kept_when_frozen
def is_smooth(program: Program) -> bool:
    """Return whether the code neither rounds on purpose nor lets its values decide when a loop stops."""
    routines = program.routines
    code = "\n".join(re.sub(r"[%#].*", "", source.text) for source in {routine.source for routine in routines})
    loops = [statement for routine in routines for statement in walk(routine.body) if statement.is_loop]
    decides = any(statement.kind in ("while", "branch") for statement in walk(loops))
    return not (decides or _COARSE_ON_PURPOSE.search(code))


def spells_out(program: Program, size: int) -> bool:
    """Return whether the code holds a size, or its last index, as a literal."""
    last = size - (program.language == "python")
    literal = rf"[(\[,:=]\s*{size}\s*[)\],;\n]|\w\[(.*,)?\s*{last}\s*[\],]"
    return any(re.search(literal, routine.source.text) for routine in program.routines)


def computes_nothing_for(program: Program, names: Sequence[str]) -> bool:
    """Return whether nothing that is computed reaches these outputs, and no computed value is dropped either."""
    entry = program.entry
    statements = list(walk(entry.body))
    outputs = set(names)
    feeding = outputs | {name for s in statements if s.targets & outputs for name in s.reads}
    used = outputs.union(entry.outputs, *(s.reads for s in statements))
    for statement in (s for s in statements if s.kind == "plain"):
        reaches = statement.targets & feeding or (not statement.targets and any(n.startswith("output ") for n in names))
        called = {callee for callee, _ in statement.calls} - entry.variables
        works = statement.computes or not all(map(_SETTING_UP.fullmatch, called))
        if (reaches and works) or (statement.computes and statement.targets - used):
            return False
    return True


def returns_constant(program: Program) -> bool:
    """Return whether a Python function returns one and the same literal, whatever it is given."""
    statements = walk(program.entry.body)
    values = [s.node.value for s in statements if isinstance(s.node, ast.Return) and s.node.value]
    return len(values) == 1 and isinstance(values[0], ast.Constant)


def indirect_functions(source: Source) -> Iterator[tuple[str, bool]]:
    """Yield the name of each function that a Python file makes other than by a plain `def`, and whether by a lambda."""
    pending: list[ast.AST] = [node for node in top_level(module_of(source).body) if not isinstance(node, DEFINITIONS)]
    for node in pending:
        if isinstance(node, ast.FunctionDef):
            yield node.name, False
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield from ((target.id, True) for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            pending += ast.iter_child_nodes(node)


def is_refusal(program: Program, error: str) -> bool:
    """Return whether an error is one that the code raises on purpose, as a check of its inputs does."""
    statements = ((routine.source, statement) for routine in program.routines for statement in walk(routine.body))
    return any(
        error.startswith(f"{source.place(s.line)}:")
        and (isinstance(s.node, ast.Raise | ast.Assert) or any(callee in ("error", "assert") for callee, _ in s.calls))
        for source, s in statements
    )


def defined_names(text: str) -> list[str]:
    """Return the names of the functions that a text seems to define, for a file that cannot be parsed."""
    return re.findall(r"\b(?:def|function)\b[^(\n]{0,200}?\b(\w+) ?\(", text)


@lru_cache(maxsize=256)
@kept_when_frozen
def histories(program: Program) -> frozenset[str]:
    """Return the entry's variables that may hold an entry for each step of an iteration.

    The iteration's own state is no history. Nor is an array that a loop merely fills in, as back substitution does.
    """
    statements = list(walk(program.entry.body))
    loops = [loop for loop in program.loops if loop.steps_must_agree or loop.state]
    looping = {loop.routine.name for loop in loops} | {r.name for r in program.routines if r.name in r.mentions}
    found = {name for loop in loops if loop.routine is program.entry for name in loop.histories}
    for statement in statements:
        if not (found.isdisjoint(statement.reads) and looping.isdisjoint(statement.reads)):
            found |= statement.targets
    return frozenset(found - loop_state(program))


@kept_when_frozen
def loop_state(program: Program) -> set[str]:
    return {name for loop in program.loops if loop.routine is program.entry for name in loop.state}


@kept_when_frozen
def decompositions(program: Program) -> set[str]:
    """Return the functions that the code mentions whose vectors have no fixed sign."""
    return {"svd", "svds", "eig", "eigh", "eigs", "eigsh"} & program.mentions
