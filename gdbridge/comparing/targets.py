"""Turning the targets that a user names into a pair of sides with their cases. Every command comes through here."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gdbridge.comparing.fitting import fitting_exercise, fitting_pairs, nearest_signature, program_for
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.recorded_cases import cases_from_drivers, groups_of
from gdbridge.comparing.validation import refuse_unknown_accepts, refuse_unknown_pins
from gdbridge.correspond.arguments import bindings
from gdbridge.correspond.functions import choose_pair
from gdbridge.correspond.loops import traced_names
from gdbridge.correspond.pins import merged, read_pins
from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import FrozenReference, side_for
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.exercise.cases import free_cases, picked, select_cases
from gdbridge.exercise.definition import Exercise, course, find_exercise
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.judge.comparison import Comparison, linked
from gdbridge.languages import usage
from gdbridge.languages.program import Program, load
from gdbridge.languages.sources import names_code
from gdbridge.model.case import Case, Inputs
from gdbridge.model.correspondence import Basis, Calling, Pins
from gdbridge.model.value import element_count
from gdbridge.names import example_value, match_names, same_name
from gdbridge.options import Options


@dataclass(frozen=True, eq=False)
class Pair:
    """Two linked sides, with the exercise that gives their cases, if one does."""

    comparison: Comparison
    loaded: LoadedExercise | None
    name: str  # of its results, before each case's own
    command: Sequence[str]  # compares it again, less any options
    must_be_right: bool  # beyond agreeing, the sides are held to the exercise's truth and printed values
    group: str = ""  # what the report calls it, if not its name
    variation_count: int | None = 0  # to add to its cases; None is as many as suit the code's speed

    def relinked(self, sides: Sequence[Side], cases: Sequence[Case]) -> "Pair":
        """Return the pair with other sides or cases, and a correspondence made anew for those."""
        old = self.comparison.correspondence
        # A calling that rests on a convention is found again, so that it is proposed again.
        fresh = [replace(side, calling=Calling()) if side.calling.conventions else side for side in sides]
        return replace(
            self, comparison=linked(fresh[0], fresh[1], cases, self.comparison.inputs, old.pins, old.function_basis)
        )


def open_pair(
    session: Session, targets: Sequence[str | Path], options: Options, picks_first_case: bool = False
) -> Pair:
    """Return the pair for an exercise, for one code file against the exercise that it fits, or for two code files."""
    if len(targets) not in (1, 2):
        raise GdbridgeError("Name one exercise, one code file to hold against its exercise, or two code files.")
    if len(targets) == 2:
        return next(pairs_of_files(session, load(targets[0], "reference"), load(targets[1], "candidate"), options))
    program, exercise = (
        fitted(load(targets[0]), options)[0] if names_code(targets[0]) else (None, find_exercise(targets[0]))
    )
    case = options.case or (exercise.cases[0].name if picks_first_case and not options.drivers else None)
    loaded = LoadedExercise(session, exercise, replace(options, case=case), [program] if program else [])
    return checked(pair_of_program(loaded, session, program)) if program else pair_of_exercise(with_twin(loaded))


def with_twin(loaded: LoadedExercise) -> LoadedExercise:
    """Return an exercise, once it is seen to have two implementations to compare."""
    if not loaded.exercise.twin:
        path = _named(loaded.exercise)
        raise GdbridgeError(
            f"{path} has one implementation, and nothing to compare it with. Name your file, with --exercise {path}."
        )
    return loaded


def fitted(choices: list[Program], options: Options) -> list[tuple[Program, Exercise]]:
    """Return a file's functions with the exercise that each is to be checked against."""
    if options.exercise:
        exercise = find_exercise(options.exercise)
        return [(program_for(choices, exercise), exercise)]
    if pairs := fitting_pairs(choices, course()):
        return [pair for pair in pairs if _takes_options(pair[1], options)] or pairs
    raise GdbridgeError(
        f"{choices[0].source.path} fits no exercise of the course{nearest_signature(choices, course())}."
        " Name one with --exercise (see `gdbridge list`),"
        " or check it against a file of your own with `gdbridge compare`."
    )


def _takes_options(exercise: Exercise, options: Options) -> bool:
    """Return whether --set and --case are meant for this one of a file's exercises."""
    has_case = options.case in (None, *(entry.name for entry in exercise.cases))
    return has_case and len(match_names(options.inputs, exercise.input_names)) == len(options.inputs)


def checked(pair: Pair) -> Pair:
    """Return the pair, once each name in the user's --ignore and --map is seen to mean something in it."""
    options = pair.comparison.candidate.options
    refuse_unknown_pins(pair.comparison, read_pins((), options.ignore, options.map), "--")
    return pair


def pair_of_exercise(loaded: LoadedExercise, cases: Sequence[Case] = (), alone: bool = False) -> Pair:
    """Return an exercise's two implementations, on these cases or else on its own.

    The reference stands on both sides if it is the only one, or is wanted `alone`.
    """
    exercise = loaded.exercise
    refuse_unknown_accepts(loaded.options.accept, exercise)
    second = replace(loaded.first) if alone else loaded.python
    pins = replace(loaded.pins, map=()) if alone or not exercise.twin else loaded.pins
    comparison = linked(loaded.first, second, cases or loaded.cases, loaded.inputs, pins)
    refuse_unknown_pins(comparison, replace(loaded.own_pins, map=()), f"{exercise.path}: ")
    return checked(Pair(comparison, loaded, exercise.name, ["check", _named(exercise)], must_be_right=True))


def pair_of_program(loaded: LoadedExercise, session: Session, program: Program) -> Pair:
    """Return an exercise's reference against one program. That runs in `session`, which need not be the exercise's."""
    exercise, options, own = loaded.exercise, loaded.options, loaded.reference.program
    refuse_unknown_accepts(options.accept, exercise)
    candidate = Side(session, program, options, program.source.path.name, trace=_traced(options, 1))
    basis: Basis = "name" if same_name(program.entry.name, own.entry.name) else "only fit"
    comparison = linked(
        loaded.reference, candidate, loaded.cases_for([program], loaded.pins), loaded.inputs, loaded.pins, basis
    )
    command = ["check", _spec(program), "--exercise", _named(exercise)]
    return Pair(comparison, loaded, exercise.name, command, True, f"{program.title} as {exercise.name}")


def pairs_of_files(
    session: Session, references: Sequence[Program], candidates: Sequence[Program], options: Options
) -> Iterator[Pair]:
    """Yield the pair for two files, given the ways to enter each. Recorded calls give one for each kind of inputs."""
    for side in (references, candidates):  # the processes start while the files are being read
        session.worker(side[0].language, side[0].owner, session.python_for(side[0], options.python).python)
    pins = read_pins(options.accept, options.ignore, options.map)
    if options.exercise:
        programs = [program_for(choices, find_exercise(options.exercise)) for choices in (references, candidates)]
        basis: Basis = "name" if same_name(programs[0].entry.name, programs[1].entry.name) else "only fit"
        yield pair_of_programs(session, programs[0], programs[1], options, basis)
        return
    reference, candidate, basis = _chosen_pair(references, candidates, pins)
    groups: list[list[Case]] = [[]]
    if options.drivers:
        names = [*reference.parameters, *reference.globals]
        groups = groups_of(
            picked(cases_from_drivers(session, [reference, candidate], names, options, pins), options.case)
        )
    for recorded in groups:
        yield pair_of_programs(session, reference, candidate, options, basis, recorded)


def pair_of_programs(
    session: Session,
    reference: Program,
    candidate: Program,
    options: Options,
    basis: Basis = "name",
    recorded: Sequence[Case] = (),
) -> Pair:
    """Return the pair for two programs. Unless there are recorded cases, an exercise that fits lends its own."""
    pins = read_pins(options.accept, options.ignore, options.map)
    exercise = find_exercise(options.exercise) if options.exercise else None
    if not (exercise or recorded or reference.is_script):
        exercise = lending_exercise(reference, options)
    refuse_unknown_accepts(options.accept, exercise)
    loaded = None
    if exercise:
        loaded = LoadedExercise(
            session, exercise, _in_exercise_names(options, reference, exercise), [reference, candidate]
        )
        options, inputs = loaded.options, loaded.inputs
        pins = merged(_with_input_names(pins, reference, inputs), loaded.pins_for(reference))
        cases = loaded.cases_for([reference, candidate], pins)
    else:
        cases, inputs = _own_cases(reference, candidate, options, pins, recorded)
    labels = _labels(reference, candidate)
    sides = [
        side_for(p)(session, p, options, labels[i], trace=_traced(options, i))
        for i, p in enumerate((reference, candidate))
    ]
    command = [
        "compare",
        _spec(reference),
        _spec(candidate),
        *["--exercise", str(options.exercise)] * bool(options.exercise),
    ]
    name = exercise.name if exercise else reference.entry.name or reference.source.path.stem
    comparison = linked(sides[0], sides[1], cases, inputs, pins, basis)
    group = f"{reference.title} against {candidate.title}"
    varies = None if recorded and options.generate is None else (options.generate or 0) * (not exercise)
    if isinstance(reference, FrozenReference):  # it has its variations already, and no code to name
        varies, command = 0, []
    return checked(Pair(comparison, loaded, name, command, bool(options.exercise), group, varies))


def _chosen_pair(
    references: Sequence[Program], candidates: Sequence[Program], pins: Pins
) -> tuple[Program, Program, Basis]:
    """Return the two functions that are meant. Where the files leave a doubt, the course's other names may end it."""
    try:
        return choose_pair(references, candidates, pins)
    except GdbridgeError:
        ours, theirs = fitting_pairs(references, course()), fitting_pairs(candidates, course())
        shared = [(a, b) for a, exercise in ours for b, other in theirs if exercise is other]
        if len(shared) != 1:
            raise
        return *shared[0], "only fit"


def _labels(reference: Program, candidate: Program) -> list[str]:
    if reference.language != candidate.language:
        return [f"the {program.language.title()}" for program in (reference, candidate)]
    names = [program.source.path.name for program in (reference, candidate)]
    return names if names[0] != names[1] else ["the reference", "the candidate"]


def lending_exercise(reference: Program, options: Options) -> Exercise | None:
    """Return the exercise whose cases this function can use, or None.

    If --set gives every input, an exercise is used only when its input names are the same.
    """
    exercise = fitting_exercise(reference, course(), least_named=3)
    if exercise is None or options.case or options.data or _unset(reference, list(options.inputs)):
        return exercise
    if len(match_names(options.inputs, exercise.input_names)) < max(len(exercise.input_names), len(options.inputs)):
        return None if options.inputs else exercise
    try:
        select_cases(exercise, _in_exercise_names(options, reference, exercise))
    except GdbridgeError:
        return None
    return exercise


def _input_names(reference: Program, inputs: Inputs) -> dict[str, str]:
    return {binding.name: binding.input for binding in bindings(reference, inputs) if binding.axis is None}


def _in_exercise_names(options: Options, reference: Program, exercise: Exercise) -> Options:
    """Return the options with --set under the exercise's names. The user goes by the reference's."""
    if not options.inputs:
        return options
    names = _input_names(reference, describe_inputs(select_cases(exercise, Options(generate=0)), exercise, ()))
    return replace(options, inputs={names.get(name, name): value for name, value in options.inputs.items()})


def _with_input_names(pins: Pins, reference: Program, inputs: Inputs) -> Pins:
    """Return the pins with each map of the reference's parameters also under the exercise's names for them."""
    names = _input_names(reference, inputs)
    renamed = [(tuple(names[name] for name in ours), theirs) for ours, theirs in pins.map if set(ours) <= names.keys()]
    return replace(pins, map=tuple(dict.fromkeys([*renamed, *pins.map])))


def _unset(program: Program, given: Sequence[str]) -> list[str]:
    supplied = match_names(program.parameters, given)
    return [
        n for n in program.parameters if n not in supplied and n not in program.entry.optional and not program.is_script
    ]


def _own_cases(
    reference: Program, candidate: Program, options: Options, pins: Pins, recorded: Sequence[Case]
) -> tuple[list[Case], Inputs]:
    """Return the cases that --set and --data make, or change among the recorded ones.

    --set may also name a parameter that only the candidate has, or a new input that --map gives to the candidate.
    """
    names = [*reference.parameters, *reference.globals]
    theirs = {*candidate.parameters, *candidate.globals}
    others = [name for name in options.inputs if name not in match_names(options.inputs, names)]
    mapped = {name for given, takers in pins.map if set(takers) <= theirs for name in given}
    separate = [name for name in options.inputs if name in mapped and name not in names]
    only_theirs = [name for name in others if name in theirs and name not in separate and not candidate.is_script]
    counts = usage.counts(reference)
    cases = free_cases([*names, *only_theirs, *separate], options, recorded)
    if (options.generate or recorded) and (
        varied := [name for name in separate if element_count(cases[0].inputs[name])]
    ):
        raise GdbridgeError(f"--generate cannot keep {varied[0]} in step with the reference's inputs. Leave it out.")
    if missing := _unset(reference, list(cases[0].inputs)):
        given = [f"{name}={value}" for name, value in options.inputs.items()]
        settings = [
            *given,
            *(f"{n}={'@(x) ...' if (example_value(n) or '').startswith('@') else '...'}" for n in missing),
        ]
        words = [
            "gdbridge",
            "compare",
            _spec(reference),
            _spec(candidate),
            *(w for s in settings for w in ("--set", s)),
        ]
        raise GdbridgeError(
            f"No exercise fits {reference.title}, so it needs inputs."
            f" Name a script that calls it with --from, or fill in: {shlex.join(words)}"
        )
    inputs = describe_inputs(cases, None, counts)
    return cases, replace(inputs, defaulted=frozenset(only_theirs), separate=frozenset(separate))


def _traced(options: Options, side: int) -> tuple[str, ...]:
    return tuple(pair[side] for pair in traced_names(options.trace).items())


def _named(exercise: Exercise) -> str:
    return exercise.name if exercise.is_bundled else str(exercise.path)


def _spec(program: Program) -> str:
    return str(program.source.path.with_name(program.title))
