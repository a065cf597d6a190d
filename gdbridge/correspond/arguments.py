"""Linking inputs to a program's parameters and globals: by a person's map, by name or synonym, and by position."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, permutations

from gdbridge.correspond.pins import maps_of
from gdbridge.errors import GdbridgeError
from gdbridge.languages import usage
from gdbridge.languages.program import Program
from gdbridge.model.case import Inputs, Kind
from gdbridge.model.correspondence import Basis, Binding, Pins
from gdbridge.names import alike, match_names, same_name

_ORDER_LIMIT = 120


def bindings(program: Program, inputs: Inputs, pins: Pins | None = None) -> tuple[Binding, ...]:
    """Return what each parameter and global receives. Raises GdbridgeError if one is left without a value."""
    found = list(_mapped(program, inputs, pins or Pins()))
    # An input that is the candidate's own takes the place of the shared one of that parameter's name.
    shared = [given for given in inputs.kinds if given not in inputs.separate]
    replaced = {binding.name for binding in found if binding.input in inputs.separate}
    partners = match_names(program.parameters, shared)
    shared = [given for given in shared if all(partners.get(name) != given for name in replaced)]

    def unbound(names: Sequence[str]) -> list[str]:
        return [name for name in names if all(binding.name != name for binding in found)]

    def spare() -> list[str]:
        return [given for given in shared if all(b.axis is not None or given not in b.inputs for b in found)]

    if program.is_script:
        found += _by_name(unbound(program.parameters), spare(), outer=True)
        if unset := [given for given in spare() if given not in inputs.defaulted]:
            raise GdbridgeError(
                f"{program.title} is a script that does not start from {', '.join(unset)}, so it cannot be given"
                f" these inputs. It starts from: {', '.join(program.parameters) or 'nothing'}. Compare it with"
                " another script, or put its work in a function."
            )
        return tuple(found)
    required = [name for name in unbound(program.parameters) if name not in program.entry.optional]
    found += _sizes(required, inputs, outer=False)[: max(0, len(required) - len(spare()))]
    found += _by_name(unbound(program.parameters), spare(), outer=False)
    free = spare()
    found += [
        b
        for b in _by_name(unbound(program.globals), shared, outer=True)
        if b.input in free or _is_shared(program, b, inputs)
    ]
    required = [name for name in unbound(program.parameters) if name not in program.entry.optional]
    found += _sizes(required, inputs, outer=False)[: max(0, len(required) - len(spare()))]
    found += _sizes(unbound(program.globals), inputs, outer=True)
    found += _by_position(program, unbound(program.entry.parameters), spare(), inputs)
    place = {name: i for i, name in enumerate(program.parameters)}
    found.sort(key=lambda binding: len(place) if binding.outer else place[binding.name])
    # Octave takes its arguments by position, so one before the last that it gets can be left out only for a default.
    positional = [b.name for b in found if not (b.outer or b.name in program.entry.options)]
    reach = max(map(place.__getitem__, positional), default=0) * (program.language == "octave")
    needed = set(program.parameters[:reach]) - program.entry.skippable
    if lacking := [n for n in unbound(program.parameters) if n not in program.entry.optional or n in needed]:
        raise GdbridgeError(
            f"{program.title} takes ({', '.join(program.parameters)}), and the inputs ({', '.join(inputs.kinds)}) leave"
            f" {', '.join(lacking)} without a value. Give it one with --set or a default, link it with --map, or name"
            " another function as file:function."
        )
    return tuple(found)


def _mapped(program: Program, inputs: Inputs, pins: Pins) -> Iterator[Binding]:
    known = {*program.parameters, *program.globals}
    for (given, names), offset in maps_of(pins):
        if set(given) <= inputs.kinds.keys() and set(names) <= known:
            known -= set(names)
            for i, name in enumerate(names):
                is_outer = program.is_script or name not in program.parameters
                yield Binding(name, given, "map", outer=is_outer, element=i if len(names) > 1 else None, shift=-offset)


def _by_name(names: Sequence[str], given: Sequence[str], outer: bool) -> list[Binding]:
    def basis(name: str, other: str) -> Basis:
        return "name" if same_name(name, other) else "synonym"

    return [Binding(n, (other,), basis(n, other), outer=outer) for n, other in match_names(names, given).items()]


def _is_shared(program: Program, binding: Binding, inputs: Inputs) -> bool:
    """Return whether a global stands for an input that a parameter takes too.

    It does not if it is a constant that merely sounds alike, such as EPS. Nor does it if a function reads it in place
    of its own parameter, which is a mistake.
    """
    readers = [routine for routine in program.routines if binding.name in routine.outer]
    overlooks = any(alike(name, binding.input) for routine in readers for name in routine.parameters)
    return not overlooks and (binding.name == binding.input or inputs.kinds[binding.input] in ("vector", "matrix"))


def _sizes(names: Sequence[str], inputs: Inputs, outer: bool) -> list[Binding]:
    """Return the bindings of the names that are those of the exercise's sizes, in the order of the sizes."""
    matched = match_names(inputs.sizes, names)
    return [
        Binding(matched[size], (given,), "size", "int", outer, axis)
        for size, (given, axis) in inputs.sizes.items()
        if size in matched and (not outer or same_name(size, matched[size]) or not axis)
    ]


def _by_position(program: Program, names: list[str], spare: list[str], inputs: Inputs) -> Iterator[Binding]:
    """Yield the parameters that are left with the inputs that are left, in order.

    If there are too many inputs, those that a program may set for itself are the ones to go without.
    """
    order, optional = list(inputs.kinds), program.entry.optional
    surplus = len(spare) - sum(name not in optional for name in names)
    for given in reversed(spare.copy()):
        at = program.parameters[order.index(given) :][:1]
        if surplus > 0 and given in inputs.defaulted and not (at and at[0] in optional and at[0] in names):
            spare.remove(given)
            surplus -= 1
    for name in names:
        if spare and (name not in optional or _suits(program, name, inputs.kinds[spare[0]])):
            yield Binding(name, (spare.pop(0),), "position")


def _suits(program: Program, name: str, kind: Kind) -> bool:
    """Return whether an input is of the type of a parameter's default. Only a struct can hold options."""
    default = program.entry.defaults.get(name)
    if isinstance(default, bool | str) or name in program.entry.options.values():
        return kind == "other"
    return kind in ("number", "count") or not isinstance(default, int | float)


def packings(program: Program, usual: tuple[Binding, ...], inputs: Inputs, pins: Pins) -> Iterator[tuple[Binding, ...]]:
    """Yield the ways to give a program with one parameter too few two numbers as one, as in `span = [a, b]`.

    Each rests on a guess, which only a person's --map confirms.
    """
    taken = {name for binding in usual for name in binding.inputs}
    named = {name for binding in usual if binding.basis != "position" for name in binding.inputs}
    numbers = {name for name, kind in inputs.kinds.items() if kind == "number"} - named
    for pair in pairwise(inputs.kinds) if inputs.kinds.keys() - taken - inputs.defaulted else ():
        for taker in (b.name for b in usual if b.basis == "position" and b.inputs == pair[:1] and set(pair) <= numbers):
            found = bindings(program, inputs, replace(pins, map=(*pins.map, (pair, (taker,)))))
            yield tuple(replace(b, basis="guess") if b.name == taker else b for b in found)


def other_orders(program: Program, usual: tuple[Binding, ...], inputs: Inputs) -> Iterator[tuple[Binding, ...]]:
    """Yield the other ways to hand the same inputs to a program, for the convention `argument-order`.

    Those are by position alone, the other orders of the arguments that were linked by position, and the other sizes.
    """
    plain = [b for b in usual if not b.outer and b.axis is None and b.basis != "map"]
    guessed = [binding for binding in plain if binding.basis == "position"]
    in_order = sorted((binding.inputs for binding in plain), key=lambda given: list(inputs.kinds).index(given[0]))
    choices = [(plain, tuple(in_order))]
    choices += [(guessed, order) for order in islice(permutations(b.inputs for b in guessed), 1, _ORDER_LIMIT)]
    counts = usage.bounds(program)
    for takers, order in choices:
        moved = {
            b: replace(b, inputs=given, basis="convention")
            for b, given in zip(takers, order, strict=True)
            if given != b.inputs
        }
        kinds = {binding.name: inputs.kinds[binding.input] for binding in moved.values()}
        if moved and all(
            (kind != "formula" or usage.may_call(program, name)) and (name not in counts or kind in ("count", "number"))
            for name, kind in kinds.items()
        ):
            yield tuple(moved.get(binding, binding) for binding in usual)
    for size in (binding for binding in usual if binding.axis is not None):
        for given, axis in inputs.sizes.values():
            if (given, axis) != (size.input, size.axis):
                other = replace(size, inputs=(given,), axis=axis, basis="convention")
                yield tuple(other if binding is size else binding for binding in usual)
