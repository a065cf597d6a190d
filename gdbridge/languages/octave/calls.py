"""The edits that make Octave code save the arguments of some functions, and make a driver go on after an error."""

from collections.abc import Iterator, Sequence

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.argument_blocks import takes_options
from gdbridge.languages.octave.parse import routines, statements_of
from gdbridge.languages.outline import Edit, Routine, Source


def call_edits(source: Source, watched: Sequence[Routine], is_driver: bool) -> Iterator[Edit]:
    """Yield a file's edits. The places of the functions in `watched` number them."""
    if not watched:
        return
    numbers = {routine.name: n for n, routine in enumerate(watched) if routine.source.is_file_of(source)}
    found = routines(source)
    for routine in (routine for routine in found if routine.name in numbers):
        yield Edit(routine.node.header_end, routine.node.header_end, _saving(routine, numbers[routine.name]))
    for routine in (routine for routine in found if is_driver and _is_part_of_driver(routine)):
        for node in statements_of(routine):
            if isinstance(node, s.Evaluation) or (isinstance(node, s.Block) and node.keyword != "arguments"):
                yield Edit(node.start, node.start, "try, gdbridge_watch('next'); ")
                yield Edit(node.end, node.end, "; catch gdbridge_error, gdbridge_watch('failed', gdbridge_error); end")


def _is_part_of_driver(routine: Routine) -> bool:
    """Return whether a routine is the script itself, a demonstration or a test, so that its statements stand alone."""
    return not routine.outputs and (not routine.parameters or "gdbridge_test_case" in routine.mentions)


def _saving(routine: Routine, number: int) -> str:
    """Return the code that hands a function's arguments and globals to gdbridge_watch.m."""
    function = routine.node
    names = [s.name_of(p.target if isinstance(p, s.Assignment) else p) for p in function.parameters]
    fixed = names[:-1] if names[-1:] == ["varargin"] else names
    code = "".join(f"gdbridge_given{{{place}}} = {name}; " for place, name in enumerate(fixed, 1) if name)
    if len(fixed) < len(names) or takes_options(function):
        code += f"gdbridge_given({len(fixed) + 1}:nargin) = varargin; "
    outer = ", ".join(f"'{name}'" for name in sorted(routine.outer))
    return (
        f", if gdbridge_watch({number + 1}), gdbridge_given = cell(1, nargin); try, {code}end;"
        f" gdbridge_watch({number + 1}, gdbridge_given(1:nargin), {{{outer}}}); end; "
    )
