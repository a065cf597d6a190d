"""The jobs of `check` and `compare`, each on an open session."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gdbridge.comparing.coverage import unreached_lines, with_sought_cases
from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import Pair, checked, fitted, open_pair, pair_of_exercise, pair_of_program
from gdbridge.comparing.truth import held_to_exercise
from gdbridge.errors import GdbridgeError
from gdbridge.execution.calculator import calculator
from gdbridge.execution.session import Session
from gdbridge.execution.side import together
from gdbridge.exercise import catalog
from gdbridge.exercise.definition import Exercise, load_exercise
from gdbridge.languages.program import load
from gdbridge.languages.sources import names_code
from gdbridge.model.result import Result
from gdbridge.options import Options


def check_targets(session: Session, targets: Sequence[str | Path], options: Options) -> list[Result]:
    """Check exercises by name, file or folder, and code files against the exercises that they fit."""
    if options.picks_one_case and not targets and not options.exercise:
        raise GdbridgeError("--set, --data and --case need an exercise, as in: gdbridge check gradient-descent ...")
    named = targets or ([options.exercise] if options.exercise else catalog.bundled())
    items = [item for target in named for item in ([target] if names_code(target) else catalog.exercise_files(target))]
    if len(items) == 1:
        return _check_one(session, items[0], options)
    calculator().start()  # some exercise will want it; and a missing Octave is said once
    results = []
    for item in items:
        try:
            results += _check_one(session, item, options)
        except GdbridgeError as error:
            results.append(Result.of(Path(item).name, "error", str(error)))
    return results


def _check_one(session: Session, item: str | Path, options: Options) -> list[Result]:
    """Check one target. The course's processes serve the whole command; those of the user's code end with it."""
    with Session() as own:

        def loaded(exercise: Exercise) -> LoadedExercise:
            return LoadedExercise(session if exercise.is_bundled else own, exercise, options)

        if not names_code(item):
            return check_exercise(loaded(load_exercise(Path(item))))
        results = []
        for program, exercise in fitted(load(item), options):
            options.progress(program.title)
            results += finished(checked(pair_of_program(loaded(exercise), own, program)))
        return results


def check_exercise(loaded: LoadedExercise) -> list[Result]:
    """Check an exercise's Octave against its Python, and both against its truth."""
    loaded.options.progress(loaded.exercise.name)
    cases, truth = loaded.cases, loaded.truth
    return finished(together(lambda: pair_of_exercise(loaded), lambda: truth and truth.plain(cases))[0])


def compare_files(session: Session, reference: str | Path, candidate: str | Path, options: Options) -> list[Result]:
    return finished(open_pair(session, [reference, candidate], options))


def finished(pair: Pair) -> list[Result]:
    """Return the results of a pair's cases: judged, diagnosed, shrunk, and held to the exercise where that is asked."""
    # An exercise that the code is held to says which inputs are valid, so no others are tried.
    comparison = pair.comparison if pair.must_be_right else with_sought_cases(pair.comparison)
    results = examine(comparison, pair.loaded, pair.command)
    if pair.loaded and pair.must_be_right:
        results = held_to_exercise(results, comparison, pair.loaded)
    unreached = unreached_lines(comparison, list(results))
    return [
        replace(result, name=f"{pair.name}/{case.name}", group=pair.group or pair.name, unreached=unreached)
        for case, result in results.items()
    ]
