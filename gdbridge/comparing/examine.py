"""From a comparison to finished results: judged, diagnosed and shrunk."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.locating import with_lines, with_values
from gdbridge.diagnose.evidence import find_causes
from gdbridge.diagnose.proof import Diagnosis
from gdbridge.diagnose.shrink import fits_by_hand, shrink
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.case import Case
from gdbridge.model.check import Check
from gdbridge.model.correspondence import CONVENTIONS
from gdbridge.model.result import PROPOSAL, Result
from gdbridge.options import DEFAULT_TIMEOUT, Options


def examine(
    comparison: Comparison, loaded: LoadedExercise | None, command: Sequence[str] = (), first: Case | None = None
) -> dict[Case, Result]:
    """Return each case's result, with lines and causes.

    `command` is how the user would run this comparison again. The search starts from the case `first` if that fails.
    """
    results = dict(zip(comparison.cases, comparison.judge(comparison.cases), strict=True))
    results = _without_unfit_cases(comparison, results, loaded)
    failing = [case for case, result in results.items() if result.verdict != "match" and _may_have_cause(result)]
    if not failing or comparison.is_hopeless:
        return results
    comparison.reference.options.progress("finding the cause")
    programs, pins = [side.program for side in comparison.sides], comparison.correspondence.pins
    further = partial(loaded.cases_for, programs, pins, further=True) if loaded else None
    chosen = first if first in failing else None
    start = chosen or _plainest_failure({case: results[case] for case in failing})
    diagnosis, parting = find_causes(comparison, results, start, loaded.replays if loaded else None, further)
    results |= {case: _with_causes(results[case], case, diagnosis) for case in failing}
    results = with_lines(_with_accepted(results, diagnosis, comparison), comparison, start, diagnosis, parting)
    failure = chosen or _plainest_failure(results)
    if results[failure].verdict == "differ" and command:
        causes = diagnosis if results[failure].causes else Diagnosis()
        results[failure] = _with_smallest(results[failure], failure, comparison, causes, command, bool(loaded))
    return results | {failure: with_values(results[failure], failure, comparison, parting)}


def _may_have_cause(result: Result) -> bool:
    """Return whether anything fails or differs, rather than merely waiting for a person's word."""
    return any(check.outcome == "failed" or check.difference for check in result.checks if check.subject != PROPOSAL)


def _plainest_failure(results: dict[Case, Result]) -> Case:
    """Return the smallest of the cases that fail most plainly."""
    return min(results, key=lambda c: (results[c].verdict == "match", results[c].verdict != "differ", c.size))


def _without_unfit_cases(
    comparison: Comparison, results: dict[Case, Result], loaded: LoadedExercise | None
) -> dict[Case, Result]:
    """Return the results less those of generated cases that the reference cannot run.

    Such a case says nothing if the candidate cannot run it either, or if it only guesses at valid inputs.
    """

    def is_unfit(case: Case) -> bool:
        reference, candidate = comparison.runs([case])[0]
        guessed = loaded is None or case.name.startswith("varied")
        return case.generated and bool(reference.error and (candidate.error or guessed))

    unfit = {case for case, result in results.items() if result.verdict == "error" and is_unfit(case)}
    if not unfit or all(result.verdict == "error" for result in results.values()):
        return results
    reason = next(result.message for case, result in results.items() if case in unfit)
    return _without(results, unfit, f"generated cases are left out, since the reference cannot run them: {reason}")


def _without(results: dict[Case, Result], cases: set[Case], why: str) -> dict[Case, Result]:
    return {
        case: replace(r, notes=(*r.notes, f"{len(cases)} {why}")) for case, r in results.items() if case not in cases
    }


def _with_causes(result: Result, case: Case, diagnosis: Diagnosis) -> Result:
    if case not in diagnosis.cases:
        return result
    if case in diagnosis.other_sizes and result.verdict == "error":  # a crash at another size is the mistake itself
        result = result.with_check(Check("size", "differs", result.message))
    return replace(result, causes=diagnosis.causes)


def _with_accepted(results: dict[Case, Result], diagnosis: Diagnosis, comparison: Comparison) -> dict[Case, Result]:
    """Return the results with the differences waived that accepted causes explain.

    That is done only where the sides, those causes aside, have been judged to match in full.
    """
    ids = sorted({cause.id for cause in diagnosis.causes})
    if not ids or not set(ids) <= set(comparison.reference.options.accept):
        return results
    if other_sizes := diagnosis.other_sizes & results.keys():
        if other_sizes == results.keys():
            return results
        results = _without(
            results, set(other_sizes), "cases of other sizes are left out, since fixed-size is accepted."
        )
    named = [case for case, result in results.items() if result.causes and result.verdict != "error"]
    passed = diagnosis.whole_story(comparison, named)
    accepted = f"Accepted: the sides differ only by {' and '.join(ids)}."
    refusal = f" Accepting {' and '.join(ids)} does not show that the rest agrees."
    return results | {
        case: _waived(results[case], accepted) if case in passed else results[case].with_remark(refusal)
        for case in named
    }


def _waived(result: Result, agreement: str) -> Result:
    """Return a result whose own checks give way to that of its proof."""
    waived = [check if check.outcome == "agrees" else Check(check.subject, "waived") for check in result.checks]
    return replace(result, checks=(*waived, Check("the proof of the causes", "agrees")), agreement=agreement)


def _with_smallest(
    result: Result, case: Case, comparison: Comparison, diagnosis: Diagnosis, command: Sequence[str], has_exercise: bool
) -> Result:
    step = result.first_difference.step if result.first_difference else None
    is_simple = not case.generated and case.size <= 20 and (step or 0) < 5
    options = comparison.reference.options
    # An accepted cause would be all that is left of the failure on some smaller input.
    smallest = case if is_simple or set(options.accept) - set(CONVENTIONS) else shrink(comparison, case, diagnosis)
    shown = comparison.judge([smallest])[0] if smallest is not case else result
    if shown.verdict not in ("differ", "error") or not fits_by_hand(smallest):
        smallest = case
    if fits_by_hand(smallest):
        inputs = [word for name, value in smallest.inputs.items() for word in ("--set", f"{name}={as_text(value)}")]
    elif case.driver:
        inputs = [
            "--from",
            case.driver,
            *(word for each in options.inputs.items() for word in ("--set", "{}={}".format(*each))),
        ]
    elif options.picks_one_case or not has_exercise:  # the user's own command reproduces it
        return result
    else:
        inputs = ["--case", case.name, *["--seed", str(options.seed)] * bool(options.seed)]
    result = replace(
        result, command=shlex.join(["gdbridge", *command, *_option_words(options), *inputs, *_verdict_words(options)])
    )
    return result if smallest is case else replace(result, smallest=replace(shown, name="smallest"))


def _option_words(options: Options) -> list[str]:
    """Return the options that say how the code is run and linked."""
    maps = [f"{a}={b}" for a, b in options.map.items()] if isinstance(options.map, Mapping) else options.map
    given = {"--answer": options.answers, "--trace": options.trace, "--ignore": options.ignore, "--map": maps}
    given["--python"] = [str(options.python)] * bool(options.python)
    given["--timeout"] = [f"{options.timeout:g}"] * (options.timeout != DEFAULT_TIMEOUT)
    return [word for flag, values in given.items() for value in values for word in (flag, value)]


def _verdict_words(options: Options) -> list[str]:
    given = [("--rtol", options.rtol), ("--atol", options.atol), *(("--accept", name) for name in options.accept)]
    return [word for flag, value in given if value is not None for word in (flag, str(value))]
