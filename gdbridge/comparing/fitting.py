"""Which exercise a function is written for, and which function of a file is meant for an exercise.

This is a guess about what to compare with, which the report states. It never decides what goes unchecked.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from gdbridge.correspond.arguments import bindings
from gdbridge.correspond.functions import can_take, functions_of, names_of, only_one, with_parts
from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import load_frozen
from gdbridge.exercise.cases import named_case
from gdbridge.exercise.definition import Exercise
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.languages import usage
from gdbridge.languages.program import Program, load
from gdbridge.model.case import Inputs
from gdbridge.names import alike, match_names, plain, same_name

COURSE_OWNER = "the bundled course"
_SHORTEST_PART = 4  # letters of a name that counts when it is only a part of a function's name


class Fit(NamedTuple):
    """The signs that a function is written for an exercise, the weightiest first, so that fits can be compared."""

    has_clues: bool
    outputs_named: int
    inputs_named: int
    lacks_no_clue: bool
    has_own_name: bool
    has_part_of_name: bool


def own_program(exercise: Exercise, spec: str) -> Program:
    """Return one of the exercise's own files. The bundled course is one piece of code, and shares its processes."""
    if spec == exercise.frozen:
        return load_frozen(exercise.code(spec))
    if exercise.is_bundled:
        return _bundled_program(exercise.code(spec))
    try:
        choices = load(exercise.code(spec))
    except GdbridgeError as error:
        raise GdbridgeError(f"{exercise.path}: {error}") from None
    if len(functions_of(choices)) == 1:
        return functions_of(choices)[0]
    names = [] if spec == exercise.reference else names_of(own_program(exercise, exercise.reference))
    chosen = _by_name_or_inputs(choices, [*names, Path(spec).stem, exercise.name], exercise)
    outputs = () if spec == exercise.reference else own_program(exercise, exercise.reference).entry.outputs
    return only_one(list({p.title: p for p in (with_parts(each, choices, outputs) for each in chosen)}.values()))


@cache
def _bundled_program(spec: Path) -> Program:
    return next(program for program in load(spec, COURSE_OWNER) if not program.is_script)


_known_inputs: dict[str, Inputs] = {}


def _inputs(exercise: Exercise) -> Inputs:
    key = str(exercise.path) * exercise.is_bundled
    if not key or key not in _known_inputs:
        _known_inputs[key] = describe_inputs([named_case(exercise, None)], exercise, ())
    return _known_inputs[key]


def _names(exercise: Exercise) -> list[str]:
    return [*names_of(own_program(exercise, exercise.reference)), exercise.name, *exercise.aliases]


def _has_name(program: Program, names: Sequence[str]) -> bool:
    return any(same_name(own, name) for own in (*names_of(program), program.parts[0]) for name in names)


def _has_part_of_name(program: Program, names: Sequence[str]) -> bool:
    return any(len(plain(name)) >= _SHORTEST_PART and plain(name) in plain(program.parts[0]) for name in names)


def fit(program: Program, exercise: Exercise, least_named: int = 4) -> Fit | None:
    """Return how well a function suits an exercise, or None if it does not.

    It must take the exercise's inputs, and have one of its names or else enough of the names of its inputs and
    outputs. Generic names such as (x, y) alone prove nothing.
    """
    own, names = own_program(exercise, exercise.reference).entry, _names(exercise)
    has_name, has_part = _has_name(program, names), _has_part_of_name(program, names)
    has_clues = not {word.lower() for word in program.mentions}.isdisjoint(exercise.clues)
    named = match_names([*program.parameters, *program.globals], exercise.input_names)
    outputs = len(
        match_names(program.entry.outputs, [name for name in own.outputs if name not in exercise.paths.values()])
    )
    by_signature = len(named) >= least_named or (outputs > 0 and len(named) + outputs >= 3)
    if not (has_name or has_part or by_signature) or (exercise.clues and not has_clues and not has_name):
        return None
    inputs = _inputs(exercise)
    if not can_take(program, inputs) or any(
        alike(name, other) for name in program.parameters for other in exercise.unlike
    ):
        return None
    found = bindings(program, inputs)
    by_position = [binding for binding in found if binding.basis == "position"]
    if any(inputs.kinds[b.input] == "formula" and not usage.may_call(program, b.name) for b in by_position):
        return None
    if program.is_script and len(named) < len(inputs.kinds):
        return None
    iterates = any(loop.steps_must_agree for loop in program.loops)
    is_guessed = any(binding.input not in inputs.defaulted for binding in by_position) or (
        iterates and not exercise.steps
    )
    if is_guessed and not (has_name or has_part):
        return None
    return Fit(has_clues, outputs, len(named), has_clues or not exercise.clues, has_name, has_part)


def fitting_exercise(program: Program, exercises: Sequence[Exercise], least_named: int = 4) -> Exercise | None:
    """Return the exercise that a function suits best, if it suits any."""
    fits = [(found, exercise) for exercise in exercises if (found := fit(program, exercise, least_named))]
    return max(fits, key=lambda pair: pair[0])[1] if fits else None


def fitting_pairs(choices: Sequence[Program], exercises: Sequence[Exercise]) -> list[tuple[Program, Exercise]]:
    """Return a file's functions that fit an exercise. A helper of another counts only under the exercise's own name."""
    found = [(_completed(p, choices, e), e) for p in choices if (e := fitting_exercise(p, exercises))]
    found = list({(program.title, exercise.name): (program, exercise) for program, exercise in found}.values())
    functions = [(p, exercise) for p, exercise in found if not p.is_script] or found
    leading = [(p, e) for p, e in functions if not any(_calls(q, p) for q, _ in functions)]
    others = [(p, e) for p, e in functions if all(e is not taken for _, taken in leading)]
    return leading + [(p, e) for p, e in others if same_name(p.parts[0], own_program(e, e.reference).entry.name)]


def _completed(program: Program, choices: Sequence[Program], exercise: Exercise) -> Program:
    outputs = own_program(exercise, exercise.reference).entry.outputs
    return with_parts(program, choices, [name for name in outputs if name not in exercise.paths.values()])


def _calls(program: Program, other: Program) -> bool:
    return other is not program and other.entry.name in {routine.name for routine in program.routines[1:]}


def nearest_signature(choices: Sequence[Program], exercises: Sequence[Exercise]) -> str:
    """Return, for an error message, what the exercise with a like name takes."""
    for program, exercise in product(choices, exercises):
        own = own_program(exercise, exercise.reference).entry
        if _has_name(program, [own.name]) or _has_part_of_name(program, [own.name, exercise.name]):
            return f" (the nearest, {exercise.name}, is {own.name}({', '.join(exercise.input_names)}))"
    return ""


def program_for(choices: Sequence[Program], exercise: Exercise) -> Program:
    """Return the function of a file that is meant for an exercise which the user has named."""
    own = own_program(exercise, exercise.reference)
    if own.is_script and choices[-1].is_script:
        return choices[-1]
    fitting = [program for program in choices if fit(program, exercise)]
    options = functions_of(fitting or choices)
    named = [p for p in options if _has_name(p, names_of(own))] or _by_name_or_inputs(
        options, _names(exercise), exercise
    )
    return only_one(list({p.title: p for p in (_completed(each, choices, exercise) for each in named)}.values()))


def _by_name_or_inputs(choices: Sequence[Program], names: Sequence[str], exercise: Exercise) -> list[Program]:
    """Return the functions that have one of the names, or else a part of one, or else that can take the inputs."""
    functions = functions_of(choices)
    able = [program for program in functions if can_take(program, _inputs(exercise))] or functions
    by_name = next((found for name in names if (found := [p for p in able if _has_name(p, [name])])), [])
    return by_name or [program for program in able if _has_part_of_name(program, names)] or able
