"""Choosing which function of each file is meant: by name, else the only one that fits. A doubt goes to the user."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from gdbridge.correspond.arguments import bindings
from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import walk
from gdbridge.languages.program import Program
from gdbridge.languages.python.joined import joined
from gdbridge.model.case import Inputs
from gdbridge.model.correspondence import Basis, Pins
from gdbridge.names import alike, same_name, words_of


def choose_pair(
    references: Sequence[Program], candidates: Sequence[Program], pins: Pins
) -> tuple[Program, Program, Basis]:
    """Return the two programs to compare, from the ways to enter each file, and why these."""
    sides = references, candidates
    if _are_scripts(*sides):
        return references[-1], candidates[-1], "position"
    ours, theirs = (functions_of(side) for side in sides)
    named = [(a, b) for a, b in product(ours, theirs) if any(same_name(x, y) for x in names_of(a) for y in names_of(b))]
    if len(named) > 1:
        named = [(a, b) for a, b in named if any(same_name(p.entry.name, p.source.path.stem) for p in (a, b))] or named
    basis: Basis = "name"
    if len(named) != 1:
        options = named or list(product(ours, theirs))
        named, basis = [(a, b) for a, b in options if fits(a, b, pins)] or options, "only fit"
        named = [pair for pair in named if not any("." in p.entry.name for p in pair)] or named  # functions first
        # A cost and its gradient are no rivals, if together they stand for the other side's outputs.
        whole = [
            (with_parts(a, references, b.entry.outputs), with_parts(b, candidates, a.entry.outputs)) for a, b in named
        ]
        named = list({(a.title, b.title): (a, b) for a, b in whole}.values())
    for side in (0, 1):
        only_one(list(dict.fromkeys(pair[side] for pair in named)))
    reference, candidate = named[0]
    return (
        with_parts(reference, references, candidate.entry.outputs),
        with_parts(candidate, candidates, reference.entry.outputs),
        basis,
    )


def functions_of(choices: Sequence[Program]) -> list[Program]:
    """Return a file's functions, or its script if it has none."""
    return [program for program in choices if not program.is_script] or list(choices)


def names_of(program: Program) -> list[str]:
    """Return the names by which a function is known. Octave knows the first of a file by the file's name.

    A method is known by its class too.
    """
    is_first = program.language == "octave" and program.is_first_in_file
    return [name for name in (*program.entry.name.split("."), program.source.path.stem * is_first) if name]


def only_one(programs: Sequence[Program]) -> Program:
    """Return the one program. Raises GdbridgeError, listing them, if there are several."""
    if len(programs) > 1:
        path = programs[0].source.path
        names = " or ".join(f"{program.source.path}:{'+'.join(program.parts)}" for program in programs[:5])
        raise GdbridgeError(f"Several functions in {path.name} could be meant. Name one: {names}.")
    return programs[0]


def can_take(program: Program, inputs: Inputs, pins: Pins | None = None) -> bool:
    """Return whether a program can be called with these inputs, and takes all that have no default."""
    try:
        taken = {name for b in bindings(program, inputs, pins) if b.axis is None for name in b.inputs}
    except GdbridgeError:
        return False
    return inputs.kinds.keys() <= taken | inputs.defaulted


def with_parts(program: Program, choices: Sequence[Program], outputs: Sequence[str]) -> Program:
    """Return a Python function joined with its neighbours, if each is named after one of the other side's outputs.

    SciPy's optimisers make ports split Octave's [J, grad] into a function for the cost and one for the gradient.
    """
    if program.language != "python" or len(program.entry.outputs) != 1 or len(outputs) < 2:
        return program
    signature = program.parameters
    like = [p for p in choices if len(p.entry.outputs) == 1 and len(p.parameters) == len(signature) > 0]
    like = [p for p in like if all(map(same_name, p.parameters, signature))]
    parts: list[Program] = []
    for output in reversed(outputs):  # from the last, since cost_gradient is the gradient and not the cost
        named = [p for p in like if p not in parts and any(alike(word, output) for word in words_of(p.entry.name))]
        named = [program] if program in named else named
        if len(named) != 1:
            return program
        parts.insert(0, named[0])
    return replace(program, entry=joined([part.entry for part in parts])) if program in parts else program


def fits(reference: Program, candidate: Program, pins: Pins) -> bool:
    """Return whether a candidate can take the inputs of a reference."""
    if reference.is_script or candidate.is_script:
        return True
    inputs = Inputs(dict.fromkeys(reference.parameters, "number"), defaulted=reference.entry.optional)
    return can_take(candidate, inputs, pins)


def _are_scripts(references: Sequence[Program], candidates: Sequence[Program]) -> bool:
    """Return whether both files are meant as scripts, though either may define functions too."""
    sides = references, candidates
    if all(side[-1].is_script for side in sides) and any(map(_is_mainly_a_script, sides)):
        return True
    # A lone function with no parameters, such as main, is a script by another name, unless it has a namesake.
    return any(
        len(own) == 1
        and not own[0].parameters
        and other[-1].is_script
        and not any(same_name(p.entry.name, name) for p in other[:-1] if not p.parameters for name in names_of(own[0]))
        for own, other in (sides, sides[::-1])
    )


def _is_mainly_a_script(choices: Sequence[Program]) -> bool:
    script = choices[-1]
    return len(choices) == 1 or (
        script.language == "octave" and any(s.targets or s.shows or s.calls for s in walk(script.entry.body))
    )
