"""Routing Octave code's seeds and random draws, so that both sides of a comparison get the same numbers."""

from bisect import bisect_right
from collections.abc import Collection, Iterator

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.parse import routines, statements_of
from gdbridge.languages.outline import Draws, Edit, Source

KINDS = {"rand": "uniform", "randn": "normal", "randi": "integer", "randperm": "permutation"}
# What Python's worker calls for a part of a stream: (is normal, base, stream, numbers to pass over, numbers to give).
STREAM = "value = @gdbridge_stream;"


def draw_edits(source: Source, draws: Draws, shadowed: Collection[str]) -> Iterator[Edit]:
    """Yield the edits for a file. Unless they are logged, rand and randn stay Octave's own."""
    for routine in routines(source) if draws != "own" else ():
        names = {*KINDS, "rng"} - routine.variables - set(shadowed)
        nodes = list(s.descendants(*statements_of(routine))) if names & routine.mentions else []
        calls = {next(s.children(node)): node for node in nodes if s.callee(node) in names}
        for node in (node for node in nodes if isinstance(node, s.Name | s.Handle) and node.name in names):
            yield from _edits(node, calls.get(node), source, draws == "logged")


def _edits(node: s.Name | s.Handle, call: s.Node | None, source: Source, is_logged: bool) -> Iterator[Edit]:
    name, arguments = node.name, s.arguments_of(call) if call else ()
    function = f"gdbridge_{name}" if name in ("randi", "randperm") else name
    if name == "rng" or (len(arguments) > 1 and isinstance(arguments[0], s.Text)):
        stand_in = "gdbridge_seed(" + ("{'rand', 'randn'}" if name == "rng" else f"{{'{name}'}}")
    elif is_logged and not (arguments and isinstance(arguments[0], s.Text)):
        place = source.place(bisect_right(source.line_starts, node.start)).replace("'", "''").replace("\n", " ")
        stand_in = f"gdbridge_random('{KINDS[name]}', '{place}', @{function}"
    else:
        yield Edit(node.end - len(name), node.end, function)
        return
    if isinstance(node, s.Handle):
        yield Edit(node.start, node.end, f"@(varargin) {stand_in}, varargin{{:}})")
    elif isinstance(call, s.Index):
        yield Edit(node.start, call.opening + 1, stand_in + ", " * bool(arguments))
    else:
        words = "".join(
            ", '{}'".format(word.value.replace("'", "''")) for word in arguments if isinstance(word, s.Text)
        )
        yield Edit(node.start, (call or node).end, f"{stand_in}{words})")
