"""The jobs of `check` and `compare`, each on an open session."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from gdbridge.comparing.coverage import unreached_by_all, unreached_lines, with_sought_cases
from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import (
    Pair,
    checked,
    fitted,
    pair_of_exercise,
    pair_of_program,
    pairs_of_files,
    with_twin,
)
from gdbridge.comparing.truth import held_to_exercise
from gdbridge.comparing.varying import unstable, variations
from gdbridge.errors import GdbridgeError
from gdbridge.execution.calculator import calculator
from gdbridge.execution.session import Session
from gdbridge.execution.side import together
from gdbridge.exercise import catalog
from gdbridge.exercise.definition import Exercise, load_exercise
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.program import Program, load
from gdbridge.languages.sources import names_code
from gdbridge.model.check import Check
from gdbridge.model.result import Result
from gdbridge.options import Options

_ONLY_VARIED = (
    "The recorded calls agree, and only inputs that were made from them fail. If the code is not meant for such inputs,"
    " add --generate 0."
)


def check_targets(session: Session, targets: Sequence[str | Path], options: Options) -> list[Result]:
    """Check exercises by name, file or folder, and code files against the exercises that they fit."""
    if options.picks_one_case and not targets and not options.exercise:
        raise GdbridgeError("--set, --data and --case need an exercise, as in: gdbridge check gradient-descent ...")
    named = targets or ([options.exercise] if options.exercise else catalog.bundled())
    items = [item for target in named for item in ([target] if names_code(target) else catalog.exercise_files(target))]
    if len(items) == 1:
        return _check_one(session, items[0], options)
    if not targets:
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

        def loaded(exercise: Exercise, *programs: Program) -> LoadedExercise:
            return LoadedExercise(session if exercise.is_bundled else own, exercise, options, programs)

        if not names_code(item):
            return check_exercise(loaded(load_exercise(Path(item))))
        results = []
        for program, exercise in fitted(load(item), options):
            options.progress(program.title)
            results += finished(checked(pair_of_program(loaded(exercise, program), own, program)))
        return results


def check_exercise(loaded: LoadedExercise) -> list[Result]:
    """Check an exercise's Octave against its Python, and each implementation against its truth and printed values."""
    loaded.options.progress(loaded.exercise.name)
    if not loaded.exercise.twin and (results := own_results(loaded)):
        return results
    cases, truth = with_twin(loaded).cases, loaded.truth
    return finished(together(lambda: pair_of_exercise(loaded), lambda: truth and truth.plain(cases))[0])


def own_results(loaded: LoadedExercise) -> list[Result]:
    """Return the reference's results against the truth and the printed values, for the cases that have any."""
    pair = pair_of_exercise(loaded, alone=True)
    claims = {f"{pair.name}/{case.name}" for case in loaded.exercise.cases if case.printed or case.table}
    kept = (r for r in finished(pair) if r.verdict == "error" or r.name in claims or "true_digits" in r.extra)
    return [replace(result, agreement="It runs.", digits=None) for result in kept]


def compare_files(session: Session, reference: str | Path, candidate: str | Path, options: Options) -> list[Result]:
    return all_finished(pairs_of_files(session, load(reference, "reference"), load(candidate, "candidate"), options))


def all_finished(pairs: Iterable[Pair]) -> list[Result]:
    """Return the results of one pair of programs, whose cases come in groups by the kinds of their inputs.

    A recorded call that the reference rejects is left out, as a test of its errors is, unless all are such.
    """
    groups: list[list[Result]] = []
    rejected, failure = [], None
    for pair in pairs:
        comparison = pair.comparison
        runs = comparison.reference.plain(comparison.cases)
        sound = [
            c for c, run in zip(comparison.cases, runs, strict=True) if not (run.error and c.driver and not c.generated)
        ]
        rejected += [run.error for run in runs if run.error][: len(runs) - len(sound)]
        if sound:
            groups.append(finished(replace(pair, comparison=comparison.on_cases(sound)), sum(map(len, groups))))
        failure = failure or pair
        if any(run.fatal for both in comparison.runs(comparison.cases) for run in both):
            break
    if failure and not groups:
        return finished(failure)
    notes = (
        (f"{len(rejected)} recorded calls are left out, since the reference fails on them: {rejected[0]}",)
        if rejected
        else ()
    )
    unreached = unreached_by_all([results[0].unreached for results in groups])
    return [replace(r, notes=(*r.notes, *notes), unreached=unreached) for results in groups for r in results]


def completed(pair: Pair, however_it_fails: bool = False) -> Pair:
    """Return a pair with variations and with cases that seek further lines, unless its own cases already fail."""
    results = pair.comparison.judge(pair.comparison.cases)
    if pair.variation_count != 0 and (however_it_fails or all(r.verdict in ("match", "unsure") for r in results)):
        pair = _with_variations(pair)
    # An exercise that the code is held to says which inputs are valid, so no others are tried.
    return pair if pair.must_be_right else replace(pair, comparison=with_sought_cases(pair.comparison))


def _with_variations(pair: Pair) -> Pair:
    """Return a pair with variations of its cases. One that rounding leaves in doubt is left out."""
    comparison = pair.comparison
    cases, notes = variations(comparison, pair.variation_count)
    wider = comparison.with_cases(cases)
    doubtful = unstable(wider, [c for c, r in zip(cases, wider.judge(cases), strict=True) if r.verdict == "differ"])
    sound = [case for case in cases if case not in doubtful]
    if any(result.verdict in ("differ", "error") for result in wider.judge(sound)):
        # A convention or a form of the inputs may show only now, as a transpose does.
        wider = pair.relinked(comparison.sides, [*comparison.cases, *sound]).comparison
    doubtful += [case for case, result in zip(sound, wider.judge(sound), strict=True) if result.is_swamped]
    wider = wider.on_cases([case for case in wider.cases if case not in doubtful])
    if cases and len(doubtful) == len(cases):
        notes.append("Rounding decides every variation, so a mistake that needs other values is not seen.")
    return replace(pair, comparison=reduce(Comparison.with_note, notes, wider))


def finished(pair: Pair, earlier: int = 0) -> list[Result]:
    """Return the results of a pair's cases: judged, diagnosed, shrunk, and held to the exercise where that is asked.

    The names of generated cases are told apart from those of `earlier` results of the same programs.
    """
    pair = completed(pair)
    comparison = pair.comparison
    results = examine(comparison, pair.loaded, pair.command)
    if pair.loaded and pair.must_be_right:
        results = held_to_exercise(results, comparison, pair.loaded)
    if pair.variation_count and pair.comparison.kinds and not any(case.generated for case in results):
        doubt = Check("variations", "undecided", "No variation of these inputs could be compared. Try others.")
        results = {case: r.with_check(doubt) if r.verdict == "match" else r for case, r in results.items()}
    if all(result.verdict in ("match", "unsure") for case, result in results.items() if not case.generated):
        failing = [case for case, result in results.items() if case.driver and result.verdict in ("differ", "error")]
        results |= {case: replace(results[case], notes=(*results[case].notes, _ONLY_VARIED)) for case in failing}
    unreached = unreached_lines(comparison, list(results))
    return [
        replace(
            result,
            name=f"{pair.name}/{case.name}" + f".{earlier}" * bool(earlier and case.generated),
            group=pair.group or pair.name,
            unreached=unreached,
        )
        for case, result in results.items()
    ]
