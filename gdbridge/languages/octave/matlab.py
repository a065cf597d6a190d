"""Rewriting MATLAB's ways as Octave's in a staged copy. Every line keeps its number.

Only the calls and operators that use those ways are rewritten, so other code runs as fast as it did.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.argument_blocks import argument_edits, takes_options
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.parse import routines, statements_of
from gdbridge.languages.octave.stand_ins import GRAPHICS
from gdbridge.languages.octave.strings import is_octave_only, operator_edit, strings_of
from gdbridge.languages.outline import Edit, Source

_REDUCERS = {"sum", "prod", "mean", "median", "mode", "max", "min", "any", "all", "std", "var", "cumsum", "cumprod"}
_REDUCER_OPTIONS = {"all", "omitnan", "includenan", "reverse"}
_TAKE_OPTIONS = {*GRAPHICS, "odeset", "optimset", "struct", "integral", "integral2", "contains", "matches"}
_TAKE_OPTIONS |= {"cellfun", "arrayfun", "startsWith", "endsWith"}


def matlab_edits(
    source: Source, *, others: Collection[Source] = (), join_sites: Mapping[tuple[int, int], int] | None = None
) -> list[Edit]:
    """Return the edits that let Octave run a file's MATLAB code.

    `others` are the files whose functions it may call, and `join_sites` numbers the joins of strings that are logged.
    """
    functions = [function for file in {source, *others} for function in _functions(file)]
    defined = frozenset(function.name for function in functions)
    edits = [edit for routine in routines(source) for edit in strings_of(routine, defined).edits(join_sites or {})]
    edits += _call_edits(source, defined, {function.name for function in functions if takes_options(function)})
    blocks = [edit for function in _functions(source) for edit in argument_edits(function, source.text, edits)]
    return in_order([*blocks, *edits])


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Return edits in their order, but so that a bracket is closed before anything else is put at its offset."""
    return sorted(edits, key=lambda edit: not edit.text.startswith(")"))


def _functions(source: Source) -> list[s.Function]:
    if "arguments" not in source.text:  # then none but the outermost matter
        return [node for node in parse(source.text).body if isinstance(node, s.Function)]
    return [node for node in s.descendants(*parse(source.text).body) if isinstance(node, s.Function)]


def _call_edits(source: Source, own: frozenset[str], named: set[str]) -> Iterator[Edit]:
    """Yield the edits for the forms of calls that Octave lacks. The functions in `named` declare options."""
    for routine in routines(source):
        for call in s.descendants(*statements_of(routine)):
            name = s.callee(call)
            if not isinstance(call, s.Index) or name in routine.variables:
                continue
            words = {argument.value for argument in call.arguments[1:] if isinstance(argument, s.Text)}
            if name in _REDUCERS - own and words & _REDUCER_OPTIONS:
                yield Edit(call.start, call.opening + 1, f"gdbridge_reduce(@{name}, ")
            elif name == "round" and name not in own and len(call.arguments) > 1:
                yield Edit(call.start, call.opening + 1, "gdbridge_round(")
            elif name == "sort" and name not in own and call.arguments[1:]:
                yield from _spelled_out(call.arguments[-1], ("ascend", "descend"))
            for argument in call.arguments:
                # Octave reads name=value as an assignment, and passes only the value.
                if (isinstance(argument, s.Assignment) and isinstance(option := argument.target, s.Name)) and (
                    name in named or (name in _TAKE_OPTIONS - own and not is_octave_only(source.text))
                ):
                    yield Edit(option.start, option.end, f"'{option.name}'")
                    yield operator_edit(source.text, option, ",")


def _spelled_out(node: s.Node, options: tuple[str, ...]) -> Iterator[Edit]:
    """Yield the edit that completes an option, which MATLAB lets code cut short."""
    if isinstance(node, s.Text) and node.value:
        yield from (Edit(node.start, node.end, f"'{option}'") for option in options if option.startswith(node.value))
